"""A docs server the Python way. Arguments: the folder, and a port for HTTP."""

import sys
from pathlib import Path

from fastmcp import FastMCP

folder = Path(sys.argv[1]).resolve()
server = FastMCP("docs")


@server.tool
def list_docs() -> list[str]:
    """List the documents."""
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


@server.tool
def read_doc(path: str) -> str:
    """Read a document."""
    file = (folder / path).resolve()
    if not file.is_relative_to(folder):
        raise ValueError("outside the folder")
    return file.read_text()


if len(sys.argv) > 2:
    server.run("http", host="127.0.0.1", port=int(sys.argv[2]), show_banner=False, log_level="warning")
else:
    server.run(show_banner=False, log_level="warning")
