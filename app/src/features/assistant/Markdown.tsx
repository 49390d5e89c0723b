/** A model's Markdown. It becomes elements from a fixed list, never HTML, and loads nothing. */

import { parser as commonMark, Strikethrough, Table } from "@lezer/markdown";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";

const parser = commonMark.configure([Table, Strikethrough]);
type Node = ReturnType<typeof parser.parse>["topNode"];

const DEEPEST = 24;
const TAGS: Record<string, string> = {
  Paragraph: "p",
  Blockquote: "blockquote",
  BulletList: "ul",
  ListItem: "li",
  Emphasis: "em",
  StrongEmphasis: "strong",
  Strikethrough: "s",
  InlineCode: "code",
};
const HOLDS_BLOCKS = /^(Document|Blockquote|BulletList|OrderedList|ListItem|Table|TableHeader|TableRow)$/;

export function Markdown({ text }: { text: string }) {
  return useMemo(() => <div class="said">{inside(parser.parse(text).topNode, text, 0)}</div>, [text]);
}

/** Only to the web, and with its host in view: an address can carry a draft away. */
export function Link({ to, children }: { to: string; children: ComponentChildren }) {
  const host = /^https?:\/\//i.test(to) && URL.canParse(to) && new URL(to).host;
  if (!host) return <>{children}</>;
  return (
    <a href={to} title={to} target="_blank" rel="noopener noreferrer">
      {children} {children !== to && <small>({host})</small>}
    </a>
  );
}

function shown(node: Node, text: string, depth: number): ComponentChildren {
  const source = (of: Node | null = node) => (of ? text.slice(of.from, of.to) : "");
  const children = (from?: number, to?: number) => inside(node, text, depth + 1, from, to);
  if (depth > DEEPEST) return source();
  if (/Mark$|^TableDelimiter$/.test(node.name)) return null;
  if (node.name.includes("Heading")) return <h3>{children()}</h3>;
  switch (node.name) {
    case "OrderedList":
      return <ol start={Number.parseInt(source(), 10)}>{children()}</ol>;
    case "FencedCode":
    case "CodeBlock":
      return <pre>{node.getChildren("CodeText").map(source).join("")}</pre>;
    case "HTMLBlock":
    case "CommentBlock":
    case "LinkReference":
      return <p>{source()}</p>;
    case "Table":
      return h("table", null, <tbody>{children()}</tbody>);
    case "TableHeader":
    case "TableRow":
      return (
        <tr>
          {cells(node).map((cell) =>
            h(node.name === "TableRow" ? "td" : "th", null, cell && inside(cell, text, depth + 1)),
          )}
        </tr>
      );
    case "HorizontalRule":
      return <hr />;
    case "HardBreak":
      return "\n";
    case "Escape":
      return source().slice(1);
    case "Autolink":
      return <Link to={source().slice(1, -1)}>{source().slice(1, -1)}</Link>;
    case "Link":
    case "Image": {
      const [[opening, closing], address] = [node.getChildren("LinkMark"), source(node.getChild("URL"))];
      if (!address) return source();
      const words = children(opening?.to, closing?.from);
      return node.name === "Link" ? (
        <Link to={address}>{words}</Link>
      ) : (
        <span class="faint">[Image not loaded: {words}]</span>
      );
    }
  }
  const tag = TAGS[node.name];
  return tag ? h(tag, null, children()) : source();
}

/** The tree has no nodes for plain words: they are what lies between its other nodes. */
function inside(
  node: Node,
  text: string,
  depth: number,
  from = node.from,
  to = node.to,
): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  const words = (start: number, end: number) =>
    HOLDS_BLOCKS.test(node.name) ? null : text.slice(start, end).replace(/\n +/g, "\n");
  let at = from;
  for (let child = node.firstChild; child && child.to <= to; child = child.nextSibling) {
    if (child.from < from) continue;
    parts.push(words(at, child.from), shown(child, text, depth));
    at = child.to;
  }
  return [...parts, words(at, to)];
}

/** An empty cell has no node either, only a bar on each side. */
function cells(row: Node): (Node | null)[] {
  const found: (Node | null)[] = [];
  for (let child = row.firstChild; child; child = child.nextSibling) {
    if (child.name === "TableCell") found.push(child);
    else if (child.nextSibling?.name === "TableDelimiter") found.push(null);
  }
  return found;
}
