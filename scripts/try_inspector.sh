#!/usr/bin/env bash
# Lists (strictly) and calls the tools with the MCP Inspector, in both protocol eras, on a scratch desk.
# Needs Node 20 or later, and `make test` or `make run` to have made .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

# Unpinned, npm picks a very old Inspector on Node 20.
npm install --silent --prefix .tools/inspector @modelcontextprotocol/inspector@2.12.0
desk=$(mktemp -d)
trap 'rm -r "$desk"' EXIT

for era in legacy modern; do
  inspect() {
    .tools/inspector/node_modules/.bin/mcp-inspector --cli "$PWD/.venv/bin/deskhand" mcp \
      -e "DESKHAND_DESK=$desk" --protocol-era "$era" "$@"
  }
  echo "$era: $(inspect --method tools/list --strict | grep -c '"inputSchema"') tools pass the strict check"
  inspect --method tools/call --tool-name add_tasks --tool-arg "tasks=[{\"title\": \"Added as $era\"}]" >/dev/null
  inspect --method tools/call --tool-name create_draft --tool-arg "title=Written as $era" >/dev/null
  inspect --method tools/call --tool-name find_tasks | grep -q "Added as $era"
  inspect --method resources/list | grep -q "Written as $era"
  echo "$era: added a task and a draft, and found both"
done
