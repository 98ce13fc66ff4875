"""The docs' examples give what is shown, their links lead somewhere, and what they list is what the code has."""

import json
import re
import secrets
import shlex
import sys
import types
from contextlib import ExitStack, nullcontext
from typing import get_args

import pytest

import quoth
import quoth.testing
from quoth.app import App
from quoth.checking.records import Claim
from quoth.cli.main import COMMANDS, build_parser, main
from quoth.graph.diagram import draw
from quoth.grids.records import Cell, Row, Standing
from quoth.nodes.refuse import refuse
from quoth.records import Citation, Difference, Reason, Verdict
from quoth.settings import Settings
from tests.conftest import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)
QUESTION = r'"([A-Z][^"\n]* [^"\n]*\?)"'


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(path, *languages):
    return [text for language, text in FENCED.findall(page(path)) if language in languages]


def prose(path):
    return FENCED.sub("", page(path))


def on_each_page(find):
    """Run a test for each page on which `find` finds something, and give it that as `found`."""
    pages = [pytest.param(found, id=path.name) for path in PAGES if (found := find(path))]
    assert pages
    return pytest.mark.parametrize("found", pages)


def last_reply(graph, questions):
    config = {"configurable": {"thread_id": secrets.token_hex(4)}}
    return [graph.invoke({"question": question}, config) for question in questions][-1]


def shortened_like(shown, real):
    if isinstance(shown, dict):
        return {key: shortened_like(value, real[key]) for key, value in shown.items()}
    if isinstance(shown, list):
        return [shortened_like(*pair) for pair in zip(shown, real, strict=False)]
    return real


@pytest.fixture
def beside_the_corpus(sample_corpus, tmp_path, monkeypatch):
    (tmp_path / "corpus").symlink_to(sample_corpus)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def commands(path):
    """Each `quoth ask`, `check` or `grid` in a console block, with the output shown under it."""
    shown = "".join(blocks(path, "console"))
    return re.findall(r"^\$ \S*quoth ((?:ask|check|grid) .*)\n((?:(?!\$ ).*\n)*)", shown, re.M)


@on_each_page(commands)
def test_a_command_prints_what_is_shown(found, sample_graph, beside_the_corpus, monkeypatch, capsys):
    """The last line, with the timing, is not shown, and "…" stands for anything. JSON may leave out keys."""
    monkeypatch.setattr("quoth.cli.session.open_graph", lambda *_, **__: nullcontext(sample_graph))
    for command, shown in found:
        code = main(shlex.split(command, comments=True))
        printed = capsys.readouterr().out
        assert code == bool(re.search("refused|contradicted", shown, re.I)), printed
        if "--json" in command:
            assert shortened_like(json.loads(shown), json.loads(printed)) == json.loads(shown)
        elif shown.strip():
            pattern = ".*".join(map(re.escape, shown.strip().split("…")))
            assert re.fullmatch(pattern, printed.strip().rpartition("\n")[0], re.S), printed


def example_rows(path):
    """The questions and expected texts of each row of a table that has an "Example" column."""
    tables = re.findall(r"^\|[^|]*\| Example \|.*\n.*\n((?:\|.*\n)+)", prose(path), re.M)
    rows = [row.split("|") for table in tables for row in table.splitlines()]
    return [(row[2].strip().split(" → "), re.findall(r"`(.*?)`", row[3])) for row in rows]


@on_each_page(example_rows)
def test_a_table_of_examples_is_true(found, sample_graph):
    for questions, texts in found:
        reply = last_reply(sample_graph, questions)
        assert reply["status"] == "answered", questions
        assert texts and [text for text in texts if text not in reply["answer"]] == [], reply["answer"]


def other_questions(path):
    """Questions in JSON and in running text, each after its history, and whether the page says that it is refused."""
    found, threads = [], {}
    for line in re.findall(r'\{"question": .*\}', "".join(blocks(path, "json", "sh"))):
        case = json.loads(line)
        thread = threads.setdefault(case.get("thread_id", line), case.get("history", []))
        thread.append(case["question"])
        found.append((list(thread), case.get("expect") == "refuse"))
    for sentence in re.split(r"\. |\n\n|\|", re.sub(r"(?<!\n)\n(?!\n)", " ", prose(path))):
        if questions := re.findall(QUESTION, sentence):
            found.append((questions, "refused" in sentence))
    return found


@on_each_page(other_questions)
def test_a_question_is_refused_only_where_the_page_says_so(found, sample_graph):
    assert [(each, last_reply(sample_graph, each)["status"] == "refused") for each, _ in found] == found


@on_each_page(lambda path: "\n".join(blocks(path, "python")))
def test_the_python_runs_and_only_lines_that_say_so_are_refused(found, sample_graph, beside_the_corpus, monkeypatch):
    refused = set()

    def noting_refusals(state, deps):
        refused.add(state["question"])
        return refuse(state, deps)

    def sharing_models_and_index(settings, *, nodes, **parts):
        index = sample_graph.app.index if parts["documents"] is None and parts["retriever"] is None else None
        nodes = {"refuse": noting_refusals, **(nodes or {})}
        return apps.enter_context(App(settings, encoders=sample_graph.app.encoders, index=index, nodes=nodes, **parts))

    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    monkeypatch.setattr("quoth.graph.build.App", sharing_models_and_index)
    with ExitStack() as apps:
        exec(compile(found, "example", "exec"), vars(module))
        for name, test in list(vars(module).items()):
            if name.startswith("test_"):
                test()
    assert refused == set(re.findall(rf"{QUESTION}.*refuse", found))


@on_each_page(lambda path: [(path, link) for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(path))])
def test_the_links_lead_somewhere(found):
    for path, link in found:
        target, _, anchor = link.partition("#")
        linked = path.parent / target if target else path
        assert linked.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(linked), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], link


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


def test_every_key_of_a_check_is_listed():
    names = [*quoth.Check.model_fields, *Claim.model_fields, *Difference.model_fields, *get_args(Verdict)]
    assert [name for name in names if f"`{name}`" not in page("docs/check.md")] == []


def test_every_key_of_a_grid_is_listed():
    names = [*quoth.Grid.model_fields, *Row.model_fields, *Cell.model_computed_fields, *get_args(Standing)]
    names += Cell.model_fields.keys() - quoth.Result.model_fields.keys()
    assert [name for name in names if f"`{name}`" not in page("docs/grid.md")] == []


def test_every_export_record_key_and_code_is_listed():
    source = "".join(page(path) for folder in ("quoth", "nodes", "graph") for path in (ROOT / folder).rglob("*.py"))
    warnings = re.findall(r'\b(?:notice\(|warned\(\s*\w+,)\s*"(\w+)"', source)
    names = [*quoth.__all__, *quoth.testing.__all__, *quoth.Result.model_fields, *Citation.model_fields]
    names += [*get_args(Reason), *warnings]
    assert [name for name in names if not re.search(rf"`{name}[`(]", page("docs/python.md"))] == []
