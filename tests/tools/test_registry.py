import json
import sys
import threading
from typing import Literal

import pytest
from langchain_core.tools import StructuredTool
from pydantic import BaseModel

from quoth.cli.main import main
from quoth.errors import QuothError
from quoth.testing import make_deps

READS = {"read_only": True}


def make_tool(function=lambda: "text", metadata=READS, name="mine", **more):
    return StructuredTool.from_function(function, name=name, description="A tool.", metadata=metadata, **more)


def run(tool, arguments=None, own_words=None, **settings):
    toolbox = make_deps(tools=[tool], **settings).toolbox
    return toolbox.run(tool.name, arguments or {}, toolbox.tools, own_words)


class Place(BaseModel):
    town: str


def forecast(city: str = "", days: float = 1, unit: Literal["C", "F"] = "C", near: Place | None = None) -> str:
    return "Rain."


@pytest.mark.parametrize("metadata", [None, {"read_only": "yes"}, {"read_only": False, "readOnlyHint": True}])
def test_a_tool_not_classed_as_reading_is_refused_at_build_with_the_fix(metadata):
    with pytest.raises(QuothError, match=r"mine.metadata = \{'read_only': True\}"):
        make_deps(tools=[make_tool(metadata=metadata)])


@pytest.mark.parametrize(("tool", "fix"), [(print, "Wrap it"), (make_tool(name="calculator"), "Rename")])
def test_other_faults_at_build(tool, fix):
    with pytest.raises(QuothError, match=fix):
        make_deps(tools=[tool])


@pytest.mark.parametrize("arguments", [{"days": "many"}, {"unit": "K"}, {"country": "Peru"}])
def test_wrong_arguments_are_told_the_right_ones(arguments):
    step = run(make_tool(forecast), arguments)
    assert step["failed"] and "city (string), days (number), unit (C|F)" in step["output"]


def test_an_mcp_style_tool_is_validated_and_run():
    async def fetch(**arguments):
        return f"Page {arguments['page']}."

    schema = {"type": "object", "properties": {"page": {"type": "integer"}}, "required": ["page"]}
    tool = make_tool(None, {"readOnlyHint": True}, coroutine=fetch, args_schema=schema)
    assert run(tool, {"page": 2})["found"][0]["passage"]["text"] == "Page 2."
    assert all("page (integer)" in run(tool, wrong)["output"] for wrong in ({}, {"page": "two"}))


def test_a_tool_that_is_not_on_offer_does_not_run():
    step = make_deps().toolbox.run("list_documents", {}, ["calculator"], None)
    assert step["failed"] and step["output"].endswith("The tools are: calculator.")


def test_output_is_capped_and_storable():
    step = run(make_tool(lambda: "Odd \0\ud800 text. " * 1_000), tool_output_chars=100)
    kept = "".join(item["passage"]["text"] for item in step["found"])
    assert 0 < len(kept) <= 100 and b"\0" not in kept.encode() and "first 100" in step["output"]


def test_a_hung_tool_is_given_up_on():
    released = threading.Event()
    step = run(make_tool(lambda: released.wait()), tool_timeout=0.05)
    released.set()
    assert step["failed"] and "0.05 seconds" in step["output"]


def test_a_tools_own_error_is_a_result_without_its_secrets():
    def broken():
        raise TimeoutError("https://me:hunter2@example.org is slow")

    output = run(make_tool(broken))["output"]
    assert output.startswith("TimeoutError") and "hunter2" not in output
    assert run(make_tool(lambda: sys.exit(3)))["output"] == "SystemExit: 3"


@pytest.mark.parametrize(("url", "kept"), [("https://example.org/1", True), ("javascript:alert(1)", False)])
def test_an_artifact_gives_a_title_and_a_web_address(url, kept):
    tool = make_tool(lambda: ("Text.", {"url": url, "title": "One"}), response_format="content_and_artifact")
    passage = run(tool)["found"][0]["passage"]
    assert (passage["heading"], passage.get("url")) == ("One", url if kept else None)


TYPED = "Will it rain in St. John’s, or in 北京市, in 3 days? Ask example or org."


@pytest.mark.parametrize(
    "arguments",
    [{"city": "st. john's"}, {"city": TYPED}, {"city": "北京"}, {"days": 3.0, "unit": "F"}, {"near": {"town": "John"}}],
)
def test_the_users_words_and_the_schemas_choices_pass(arguments):
    assert not run(make_tool(forecast), arguments, TYPED)["failed"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"city": "Lima"},
        {"days": 4711},
        {"near": {"town": "Lima"}},
        {"near": {"town": "rain", "Lima": True}},
        {"city": "example.org"},  # the user's words, joined into something else
        {"city": "r a i n"},
        {"city": "rain ..-. ---"},
        {"city": "rain\u200b\u200c"},
        {"city": "rain or " * 40},
    ],
)
def test_nothing_else_passes_unless_the_tool_is_trusted(arguments):
    assert "only words that the user typed" in run(make_tool(forecast), arguments, TYPED)["output"]
    assert not run(make_tool(forecast, {**READS, "trusted": True}), arguments, TYPED)["failed"]


def test_the_command_prints_each_tool_with_its_class(tmp_path, capsys):
    assert main(["tools", "--json", "--home", str(tmp_path)]) == 0
    classes = {tool["name"]: tool["class"] for tool in json.loads(capsys.readouterr().out)}
    assert classes == dict.fromkeys(["calculator", "search_documents", "read_document", "list_documents"], "reading")
    assert main(["tools", "--home", str(tmp_path)]) == 0
    assert "read_document(source, start)  reading" in capsys.readouterr().out
