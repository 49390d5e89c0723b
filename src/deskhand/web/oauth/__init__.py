"""OAuth 2.1 for MCP clients. The SDK speaks the protocol; what is kept and who is let in is decided here."""
