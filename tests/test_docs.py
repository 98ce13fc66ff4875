"""The docs' examples run, their links lead somewhere, and what they list is what the code has."""

import re
import shutil
import sys
import types

import pytest

import quoth
from quoth.cli.main import COMMANDS, build_parser
from quoth.graph.diagram import draw
from quoth.settings import Settings
from tests.conftest import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def examples(path):
    return re.findall(r"^```python\n(.*?)^```", page(path), re.S | re.M)


@pytest.mark.parametrize("path", [path for path in PAGES if examples(path)], ids=lambda path: path.name)
def test_the_examples_run(path, sample_corpus, monkeypatch):
    shutil.copytree(sample_corpus, "corpus")
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    try:
        for example in examples(path):
            exec(compile(example, path.name, "exec"), vars(module))
        for name, test in list(vars(module).items()):
            if name.startswith("test_") and not test.__code__.co_argcount:
                test()
    finally:
        for value in vars(module).values():
            if type(value).__name__ == "QuothGraph":
                value.close()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", page(path)):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", page(linked), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_shows_the_compiled_graph_and_lists_every_page(sample_graph):
    assert f"```mermaid\n{draw(sample_graph)}\n```" in page("README.md")
    assert [path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name})" not in page("README.md")] == []


def test_every_setting_is_listed_with_its_description():
    rows = dict(re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", page("docs/settings.md"), re.M))
    assert rows == {name: field.description for name, field in Settings.model_fields.items()}


def test_every_command_and_flag_is_listed():
    def flags(parser):
        for action in parser._actions:
            yield from action.option_strings
            for nested in action.choices.values() if isinstance(action.choices, dict) else ():
                yield from flags(nested)

    wanted = {f"quoth {command}" for command in COMMANDS}
    wanted |= {flag for command in COMMANDS for flag in flags(build_parser(command))} - {"-h"}
    assert [name for name in sorted(wanted) if name not in page("docs/cli.md")] == []


def test_every_export_and_key_of_the_record_is_listed():
    names = [*quoth.__all__, *quoth.Result.model_fields]
    assert [name for name in names if f"`{name}" not in page("docs/python.md")] == []
