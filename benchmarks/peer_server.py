"""The peer: a FastMCP server whose one tool does a bare SQLite insert, at Deskhand's durability."""

import sqlite3
import sys

if __name__ == "__main__":
    from fastmcp import FastMCP

    database = sqlite3.connect(sys.argv[1], check_same_thread=False)
    database.execute("PRAGMA journal_mode=WAL")
    database.execute("PRAGMA synchronous=FULL")
    database.execute("CREATE TABLE IF NOT EXISTS tasks (id INTEGER PRIMARY KEY, title TEXT NOT NULL)")
    server = FastMCP("peer")

    @server.tool
    def add_task(title: str) -> dict[str, int]:
        """Add a task."""
        with database:
            return {"id": database.execute("INSERT INTO tasks (title) VALUES (?)", (title,)).lastrowid}

    server.run(show_banner=False, log_level="ERROR")
