"""The documents choose the models, and the multilingual ones answer and refuse as the English ones do."""

import json
from contextlib import closing
from uuid import uuid4

import pytest
from langchain_core.documents import Document

from quoth import build_graph, check, grid
from quoth.app import App
from quoth.cli.main import main
from quoth.index.language import is_mostly_foreign
from quoth.judging.confidence import SURE
from quoth.models.catalogue import MODELS
from quoth.models.download import hub_files
from quoth.models.encoders import Encoders
from quoth.progress import silent
from quoth.settings import Settings

PAPERS = {
    "miete.md": "# Mietvertrag\n\nDie Wohnung liegt im zweiten Stock. Die monatliche Miete beträgt 840 Euro und ist "
    "bis zum dritten Werktag zu zahlen.\n\n## Tiere\n\n"
    "Hunde dürfen nur mit Zustimmung der Vermieterin gehalten werden.\n",
    "piscina.md": "# Piscina\n\nLa piscina de la comunidad abre a las diez de la mañana. Los menores deben ir con un "
    "adulto, y no se permite comer en el césped.\n",
    "velo.md": "# Location de vélos\n\nLes vélos sont à rendre avant la nuit. La caution est de 150 euros, et elle est "
    "rendue au retour du vélo.\n",
    "library.md": "# 图书馆规则\n\n每位读者最多可以借五本书。借期为三十天，到期后可以续借一次。\n",
}
ASKED = [
    ("Wie hoch ist die Miete?", "840 Euro", "Wie groß ist die Wohnung?"),
    ("¿A qué hora abre la piscina?", "diez de la mañana", "¿Qué profundidad tiene la piscina?"),
    ("Quel est le montant de la caution ?", "150 euros", "Combien pèsent les vélos ?"),
    ("每位读者最多可以借几本书？", "五本书", "图书馆几点开门？"),
]


def ask(graph, question):
    return graph.invoke({"question": question}, {"configurable": {"thread_id": uuid4().hex}})


def codes(result):
    return [warning["code"] for warning in result["warnings"]]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    corpus = tmp_path_factory.mktemp("papers")
    for name, text in PAPERS.items():
        (corpus / name).write_text(text, encoding="utf-8")
    return {"corpus": corpus, "home": tmp_path_factory.mktemp("home")}


@pytest.fixture(scope="module")
def opened(folders):
    """A graph with no language set, and its very first reply."""
    with build_graph(**folders) as graph:
        yield graph, ask(graph, "Darf ich einen Hund halten?")


@pytest.mark.parametrize(("question", "answer", "near_miss"), ASKED)
def test_an_answer_is_sure_and_a_near_miss_is_refused(opened, question, answer, near_miss):
    found = ask(opened[0], question)
    assert answer in found["answer"] and found["confidence"] >= SURE
    assert ask(opened[0], near_miss)["status"] == "refused"


def test_the_choice_is_said_once_for_a_folder(opened, folders):
    graph, first = opened
    assert codes(first) == ["language"] and "so the multilingual models read them" in first["warnings"][0]["message"]
    assert codes(ask(graph, "Wann ist die Miete zu zahlen?")) == []
    with App(Settings(**folders)) as later:
        assert later.index.refresh().warnings() == []
        assert later.encoders.embedder.model == MODELS["multilingual"].embedder


def test_a_report_that_nobody_reads_does_not_use_the_notice_up(folders, tmp_path):
    with App(Settings(corpus=folders["corpus"], home=tmp_path, judge=False)) as app:
        app.index.refresh()
        assert [len(app.index.refresh().warnings()) for _ in range(2)] == [1, 0]


def test_a_grid_says_it_once_and_stores_it_in_no_cell(folders, tmp_path):
    with build_graph(corpus=folders["corpus"], home=tmp_path) as graph:
        runs = [grid(graph, ["Wie hoch ist die Miete?"]) for _ in range(2)]
    assert [[warning.code for warning in run.warnings] for run in runs] == [["language"], []]
    assert [run.asked for run in runs] == [len(PAPERS), 0]


def test_indexing_mends_the_multilingual_vectors(folders, tmp_path, capsys):
    command = ["index", "--json", "--corpus", str(folders["corpus"]), "--home", str(tmp_path)]
    main(command)
    for path in tmp_path.rglob("chroma.sqlite3"):
        path.write_bytes(b"damaged")
    capsys.readouterr()
    assert main(command) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["rebuilt"], report["embedded"]) == (True, 0)


def test_the_doctor_checks_the_models_that_the_folder_needs(opened, folders, capsys):
    assert main(["doctor", "--corpus", str(folders["corpus"]), "--home", str(folders["home"])]) == 0
    said = capsys.readouterr().out
    assert MODELS["multilingual"].embedder.name in said and MODELS["english"].embedder.name not in said


def test_a_check_says_that_it_goes_by_words_alone(opened):
    report = check(opened[0], "Die Wohnung liegt im zweiten Stock. Die monatliche Miete ist niedrig.")
    assert [claim.verdict for claim in report.claims] == ["supported", "not_found"]
    assert [warning.code for warning in report.warnings] == ["no_judge"]
    assert "only English" in report.warnings[0].message


def test_documents_given_in_python_choose_too(tmp_path):
    documents = [Document(text, metadata={"source": name}) for name, text in PAPERS.items()]
    with App(Settings(home=tmp_path), documents=documents) as app:
        app.index.refresh()
        assert app.encoders.language == "multilingual"


def test_the_setting_overrules_the_documents(folders, tmp_path):
    with App(Settings(corpus=folders["corpus"], home=tmp_path, language="english")) as app:
        assert app.index.refresh().wrong_language and app.encoders.language == "english"


def test_without_the_multilingual_models_the_english_ones_answer_and_say_why(folders, tmp_path):
    for model in (MODELS["english"].embedder, MODELS["english"].reranker):
        (folder := tmp_path / "models" / model.slug).mkdir(parents=True)
        for name, path in hub_files(model, silent).items():
            (folder / name).symlink_to(path)
    own = {"home": tmp_path / "home", "models_dir": tmp_path / "models", "cache_dir": tmp_path / "cache"}
    with build_graph(corpus=folders["corpus"], judge=False, **own) as graph:
        result = ask(graph, "Wie hoch ist die monatliche Miete?")
    assert "840 Euro" in result["answer"] and codes(result) == ["language"]
    assert f"{MODELS['multilingual'].embedder.name} is not in" in result["warnings"][0]["message"]


def test_the_first_choice_stands():
    with closing(Encoders(Settings())) as encoders:
        assert [encoders.choose_for(foreign).language for foreign in (False, True)] == ["english", "english"]


def test_lent_models_are_not_changed(folders, tmp_path):
    with closing(Encoders(Settings())) as lent:
        with App(Settings(corpus=folders["corpus"], home=tmp_path), encoders=lent) as app:
            assert app.index.refresh().wrong_language
        assert lent.language == "english"


def test_one_long_table_does_not_decide_for_the_folder():
    assert not is_mostly_foreign([(50_000, True), *[(30, False)] * 4])
    assert is_mostly_foreign([(50_000, True), (30, False)])
