"""The MCP surface. It serves any catalog, and decides nothing."""

from deskhand.mcp.server import McpServer

__all__ = ["McpServer"]
