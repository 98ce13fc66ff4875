"""The wheel, used from a working directory that has a `graph.py` and a `nodes.py` of its own."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

from tests.conftest import ROOT

PROGRAM = """
import sys, graph, nodes, quoth
assert quoth.__file__.startswith(sys.argv[1]) and graph.MINE and nodes.MINE
compiled = quoth.build_graph(corpus=sys.argv[2], home="home")
print(compiled.invoke({"question": "How long is the refund window?"}, {"configurable": {"thread_id": "t"}})["answer"])
assert all(module.__file__.startswith(sys.argv[1]) for name, module in sys.modules.items() if name.startswith("quoth."))
"""


def test_the_wheel_holds_everything_and_shadows_nothing(sample_corpus, tmp_path):
    source, site, work = tmp_path / "source", tmp_path / "site", tmp_path / "work"
    left_out = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info", "checkpoints")
    shutil.copytree(ROOT, source, symlinks=True, ignore=left_out)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    zipfile.ZipFile(next((source / "dist").glob("*.whl"))).extractall(site)

    wanted = {
        path.relative_to(source) for folder in ("", "graph", "nodes") for path in (source / "quoth" / folder).rglob("*")
    }
    assert [path for path in wanted if not (site / path).exists()] == []
    assert [path.name for path in site.iterdir() if not path.name.endswith(".dist-info")] == ["quoth"]

    work.mkdir()
    for name in ("graph.py", "nodes.py"):
        (work / name).write_text("MINE = True")
    command, environment = [sys.executable, "-c", PROGRAM, site, sample_corpus], os.environ | {"PYTHONPATH": str(site)}
    done = subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True)
    assert (done.returncode, "30 days" in done.stdout) == (0, True), done.stderr


def test_every_package_that_is_imported_is_declared():
    def plain(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [names for extra, names in project["optional-dependencies"].items() if extra not in ("dev", "train")]
    declared = {plain(name) for names in (project["dependencies"], *extras) for name in names}
    files = [path for folder in ("quoth", "graph", "nodes") for path in (ROOT / folder).rglob("*.py")]
    nodes = [node for path in files for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    providers = packages_distributions()  # an extra that is not installed has none
    imported = {module.partition(".")[0] for module in modules} & providers.keys() - {"quoth"}
    assert {name for name in imported if not declared & {*map(plain, providers[name])}} == set()
