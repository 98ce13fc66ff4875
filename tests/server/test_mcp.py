"""`quoth mcp` as a process, with the SDK's own client."""

import asyncio
import sys

import pytest

from quoth import Result
from tests.server.serving import REFUND, environment_with

mcp = pytest.importorskip("mcp", reason="the 'mcp' extra is not installed")


def test_an_assistant_asks_follows_up_searches_and_reads(sample_corpus, tmp_path):
    environment = environment_with({"corpus": sample_corpus, "home": tmp_path})
    server = mcp.StdioServerParameters(command=sys.executable, args=["-m", "quoth.cli", "mcp"], env=environment)

    async def session():
        async with mcp.Client(server) as client:

            async def call(tool, **arguments):
                reply = await client.call_tool(tool, arguments)
                return reply.content[0].text if reply.is_error else reply.structured_content

            tools = (await client.list_tools()).tools
            assert {t.name: t.annotations.read_only_hint for t in tools} == dict.fromkeys(
                ["ask", "check", "grid", "search", "read"], True
            )

            record = await call("ask", question=REFUND)
            assert list(record) == list(Result.model_fields)
            assert "30 days" in record["answer"]
            refusal = await call("ask", question="Who painted the Night Watch?", thread_id=record["thread_id"])
            assert (refusal["status"], refusal["turn"]) == ("refused", 2)

            cited = record["citations"][0]
            (hit,) = (await call("search", query="refund window", limit=1))["passages"]
            assert hit["source"] == cited["source"]
            part = await call("read", source=cited["source"], quote=cited["quote"])
            assert part["text"] == (sample_corpus / cited["source"]).read_text()
            assert part["text"][slice(*part["highlight"])] == cited["quote"]

            checked = await call("check", text="Refunds are possible for 60 days after delivery.")
            assert [claim["verdict"] for claim in checked["claims"]] == ["contradicted"]
            assert "has no words" in await call("check", text=" ")

            table = await call("grid", questions=[REFUND], options={"files": ["policies/refunds.md"]})
            assert [cell["short"] for row in table["rows"] for cell in row["cells"]] == [record["short"]]
            assert "is empty" in await call("grid", questions=[" "])

            assert "No document is called" in await call("read", source="../README.md")
            assert "from 1 to 1" in await call("read", source=cited["source"], part=2)
            assert "limit" in await call("search", query="refund", limit=0)

    asyncio.run(session())
