"""Uses docagent's servers through FastMCP's client, and prints what came back.

Arguments: the binary, the folder, the docs server's URL, the users server's URL.
"""

import asyncio
import sys

from fastmcp import Client
from fastmcp.client.transports import StdioTransport

binary, folder, docs_url, users_url = sys.argv[1:]


async def sample(messages, params, context):
    assert '"email"' in messages[0].content.text
    return 'Here:\n```json\n{"name":"Max Made","email":"max@example.com","address":"1 Elm St","phone":"555"}\n```'


async def use_docs(client):
    found = await client.call_tool("search_docs", {"query": "keeper"})
    read = await client.call_tool("read_doc", {"path": found.structured_content["passages"][0]["path"]})
    resource = await client.read_resource((await client.list_resources())[0].uri)
    tools = [tool.name for tool in await client.list_tools()]
    return *tools, read.content[0].text.splitlines()[2], resource[0].text.splitlines()[0]


async def use_users(client):
    created = await client.call_tool("create-random-user")
    profile = await client.read_resource(f"users://{created.structured_content['id']}/profile")
    return (profile[0].text,)


async def main():
    for mode in "legacy", "auto":
        for use, transport in [
            (use_docs, docs_url),
            (use_docs, StdioTransport(binary, ["serve", "docs", "-d", folder], keep_alive=False)),
            (use_users, users_url),
            (use_users, StdioTransport(binary, ["serve", "users"], keep_alive=False)),
        ]:
            async with Client(transport, mode=mode, sampling_handler=sample) as client:
                print(client.protocol_version, *await use(client))


asyncio.run(main())
