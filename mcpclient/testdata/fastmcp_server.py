"""A FastMCP server for the interop tests: fastmcp_server.py stdio | http PORT | sse PORT"""

import sys

from fastmcp import FastMCP
from pydantic import BaseModel

server = FastMCP("python")


class Page(BaseModel):
    number: int


@server.tool
def list_docs() -> list[str]:
    """List the documents."""
    return ["tea.md"]


@server.tool
def read_doc(path: str, page: Page | None = None, limit: int = 100) -> str:
    """Read a document."""
    if path != "tea.md":
        raise ValueError(f"no document {path}")
    return "Steep for three minutes."[:limit]


@server.tool
def describe(version: str, id: int) -> str:
    """Show the arguments as Python received them."""
    return repr((version, id))


@server.resource("tea://{kind}/time")
def steeping_time(kind: str) -> str:
    return f"{kind}: three minutes"


@server.prompt
def brew(kind: str) -> str:
    return f"How do I brew {kind}?"


if sys.argv[1] == "stdio":
    server.run(show_banner=False)
else:
    server.run(sys.argv[1], host="127.0.0.1", port=int(sys.argv[2]), path="/mcp", show_banner=False)
