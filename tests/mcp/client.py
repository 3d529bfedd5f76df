"""client.py SERVER CALLS HANDSHAKE: makes tool calls with the official client, and prints what they gave as JSON."""

import asyncio
import json
import sys

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def transport(server):
    if "command" in server:
        return StdioServerParameters(**server)
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {server['token']}"}, trust_env=False, timeout=60)
    return streamable_http_client(server["url"], http_client=http)


async def main(server, calls, handshake):
    async with Client(transport(json.loads(server)), mode=handshake) as client:
        tools = (await client.list_tools()).tools
        results = [await client.call_tool(name, arguments) for name, arguments in json.loads(calls)]
    report = {
        "read_only_tools": [tool.name for tool in tools if tool.annotations.read_only_hint],
        "results": [{"error": bool(result.is_error), "text": result.content[0].text} for result in results],
    }
    print(json.dumps(report))


asyncio.run(main(*sys.argv[1:]))
