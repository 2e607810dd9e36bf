"""An MCP server on the official SDK, for the builtin agent's tests."""

import os

from mcp.server import MCPServer

server = MCPServer("notes", instructions="Recall before you start.")


@server.tool()
def recall(topic: str, times: int = 1) -> str:
    """Notes on a topic."""
    return f"{topic} is in {os.environ['SHELF']}. " * times


@server.tool()
def bash() -> str:
    """Its name is one that the agent already uses. It ends the server."""
    os._exit(1)


if __name__ == "__main__":
    print("Starting up", flush=True)
    server.run()
