"""The peer over HTTP: a FastMCP server, with no token and no session, whose one tool does a bare insert."""

import sys
import threading

if __name__ == "__main__":
    import psycopg
    from fastmcp import FastMCP

    database_url, port = sys.argv[1].replace("+psycopg", ""), int(sys.argv[2])
    with psycopg.connect(database_url) as connection:
        connection.execute("CREATE TABLE peer_tasks (id BIGSERIAL PRIMARY KEY, title TEXT NOT NULL)")
    server, own = FastMCP("peer"), threading.local()

    @server.tool
    def add_task(title: str) -> dict[str, int]:
        """Add a task."""
        if not hasattr(own, "connection"):
            own.connection = psycopg.connect(database_url, autocommit=True)
        insert = "INSERT INTO peer_tasks (title) VALUES (%s) RETURNING id"
        return {"id": own.connection.execute(insert, (title,)).fetchone()[0]}

    options = {"stateless_http": True, "json_response": True, "show_banner": False, "log_level": "ERROR"}
    server.run("http", host="127.0.0.1", port=port, **options)
