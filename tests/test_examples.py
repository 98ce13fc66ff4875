"""Every example runs, and prints what it is there to show."""

import json

import pytest

from tests.conftest import ROOT

PRINTED = {
    "edit_a_tool_call.py": ["Planned: calculator", "Answer: 47 * 24 = 1128\n"],
    "help_desk.py": ["automatic queue:\n", "cannot be refunded", "[1] policies/refunds.md", "people queue:\n"],
    "own_node.py": ["answer | The ferry leaves the harbour at seven.", "answer > refuse | Only a draft"],
    "own_retriever.py": ["answered The ferry leaves the harbour at seven. [1] ['wiki/ferry']", "\nrefused "],
    "tour.ipynb": ["12 euros", "[1] ferry.md:3", "refused no_evidence", "1 answer ", "2 refuse "],
}


PROGRAMS = sorted(path.name for path in ROOT.glob("examples/*") if path.suffix in (".py", ".ipynb"))


@pytest.mark.parametrize("name", PROGRAMS)
def test_an_example_runs(name, capsys):
    path = ROOT / "examples" / name
    code = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        code = "\n".join("".join(cell["source"]) for cell in json.loads(code)["cells"] if cell["cell_type"] == "code")
    exec(compile(code, name, "exec"), {"__name__": "__main__", "__file__": str(path)})
    printed = capsys.readouterr().out
    assert [text for text in PRINTED[name] if text not in printed] == [], printed
