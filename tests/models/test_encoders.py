import json
import shutil
import socket
import weakref
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from quoth.errors import QuothError
from quoth.models import cache
from quoth.models.catalogue import MODELS
from quoth.models.download import fingerprint, hub_files
from quoth.models.encoders import Encoders
from quoth.progress import silent
from quoth.settings import Settings

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())
PAIRS = REFERENCE["pairs"]
FILLER = "The committee met again and discussed the colour of the curtains. " * 90


@pytest.fixture(scope="module")
def english():
    with closing(Encoders(Settings())) as encoders:
        yield encoders


@pytest.fixture(scope="module")
def models_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "ms-marco-MiniLM-L6-v2"
    folder.mkdir()
    for name, path in hub_files(MODELS["english"].reranker, silent).items():
        shutil.copyfile(path, folder / name)
    return folder.parent


@pytest.mark.parametrize("language", MODELS)
def test_embedder_and_reranker_match_the_original_models(language):
    encoders, models = Encoders(Settings(language=language)), MODELS[language]
    vectors = encoders.embedder.embed_passages([text for _, text in PAIRS])
    assert np.sum(vectors * REFERENCE[models.embedder.name], axis=1).min() > 0.97
    scores = [encoders.reranker.score(question, [text])[0] for question, text in PAIRS]
    assert scores == pytest.approx(REFERENCE[models.reranker.name], abs=0.5)


@pytest.mark.parametrize("language", MODELS)
def test_judge_matches_the_original_model_with_its_adapter(language):
    expected = REFERENCE[MODELS[language].judge.adapter.stem]
    with closing(Encoders(Settings(language=language))) as encoders:
        verdicts = [encoders.judge.read(*each["asked"]) for each in expected]
    errors = np.abs([verdict.answers - each["answers"] for verdict, each in zip(verdicts, expected, strict=True)])
    assert errors.max() < 1 and errors.mean() < 0.4
    for verdict, each in zip(verdicts, expected, strict=True):
        assert verdict.sentences == pytest.approx(each["odds"], abs=1)


def test_checker_matches_the_original_model_with_its_adapter(english):
    cases = REFERENCE["checker"]
    assert max(case["tokens"] for case in cases) > 300  # far enough for distances that share a row
    for case in cases:
        found = english.checker.read(case["claim"], [("", case["sentences"])])
        assert [found.supported, found.contradicted] == pytest.approx(case["chances"][::2], abs=0.01)
        assert found.sentences == pytest.approx(case["odds"], abs=0.05)


def test_a_text_too_long_for_the_checker_keeps_its_claim(english):
    network, claim = english.checker.load(), "Dogs are welcome in the garden."
    alone, tokens = (network.text_then_claim(text, claim).ids for text in ("", FILLER))
    assert len(tokens) == english.checker.model.window
    assert tokens[-len(alone) + 1 :] == alone[1:]
    assert network.text_then_claim("It rains.", claim).ids == network._tokenizer.encode("It rains.", claim).ids


@pytest.mark.parametrize("mark", ["[CLS]", "[PAD]", "[SEP]"])
def test_a_special_token_in_a_document_or_a_claim_stays_text(english, mark):
    network = english.checker.load()
    special = network._tokenizer.token_to_id(mark)
    with_mark, without = (network.text_then_claim(f"It was ten{each} nine {each}.", each).ids for each in (mark, "x"))
    assert with_mark.count(special) == without.count(special)


def test_the_checker_tells_a_name_from_an_ordinary_word(english):
    words = ["Osei", "Smith", "Canada", "NASA", "Tenant", "Receiving", "Information", "The"]
    assert [word for word in words if english.checker.is_name(word)] == words[:4]


def test_nothing_is_cut_off_at_the_token_limit(english):
    question, fact = PAIRS[0]
    verdict = english.judge.read(question, "Notes", [*[FILLER[:65]] * 90, fact])
    assert verdict.answers > 0 and np.argmax(verdict.sentences) == 90
    with_fact, without = english.reranker.score(question, [FILLER + fact, FILLER + PAIRS[1][1]])
    assert with_fact > without + 1  # cut at the limit, the two would be the same text
    vectors = english.embedder.embed_passages([FILLER + fact, FILLER])
    assert np.argmax(vectors @ english.embedder.embed_query(question)) == 0


def test_a_score_does_not_depend_on_its_neighbours(english):
    question, text = PAIRS[0]
    assert english.reranker.score(question, [text])[0] == english.reranker.score(question, [FILLER, text])[1]


def test_models_come_from_a_folder_with_no_network_and_a_damaged_build_is_redone(models_dir, tmp_path, monkeypatch):
    def score():
        with closing(Encoders(Settings(models_dir=models_dir, cache_dir=tmp_path))) as encoders:
            return encoders.reranker.score(PAIRS[0][0], [PAIRS[0][1]])

    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("the network was touched"))
    first = score()
    for name in ("model.onnx", "model.values"):
        file = next(tmp_path.rglob(name))
        whole = file.read_bytes()
        file.write_bytes(whole[: len(whole) // 2])
        assert score() == first
        assert file.stat().st_size == len(whole)


def test_the_embedders_name_changes_with_its_revision(english):
    model = MODELS["english"].embedder
    assert model.revision[:12] in english.embedder.name
    assert fingerprint(replace(model, revision="0" * 40), None) != english.embedder.name


def test_closing_frees_every_session():
    encoders = Encoders(Settings(style="write"))
    sessions = [weakref.ref(each.load()._session) for each in encoders.all()]
    encoders.judge.read(PAIRS[0][0], "", [PAIRS[0][1]])  # what these two remember must not hold their sessions
    encoders.checker.read(PAIRS[0][0], [("", [PAIRS[0][1]])])
    encoders.close()
    assert [session() for session in sessions] == [None] * 4


def test_unsound_int8_falls_back_to_the_original_weights(models_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "LARGEST_PROBE_ERROR", 0)
    reranker = Encoders(Settings(models_dir=models_dir, cache_dir=tmp_path)).reranker
    assert reranker.score(PAIRS[0][0], [PAIRS[0][1]])[0] == pytest.approx(REFERENCE[reranker.model.name][0], abs=0.01)


def test_a_folder_without_the_model_says_what_to_put_there(tmp_path):
    with pytest.raises(QuothError, match=r"ms-marco-MiniLM-L6-v2 is not in .*model\.safetensors"):
        Encoders(Settings(models_dir=tmp_path)).reranker.load()


def test_langchain_embeddings_get_unit_vectors_and_their_own_identity():
    small, large = (Encoders(Settings(), embeddings=DeterministicFakeEmbedding(size=n)).embedder for n in (8, 16))
    vectors = small.embed_passages(["short", FILLER])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1])
    assert small.name != large.name


def test_questions_do_not_load_the_checker():
    with closing(Encoders(Settings())) as encoders:
        encoders.load()
        assert [each.model.head for each in encoders.all() if each._network] == ["embed", "rerank", "judge"]


def test_a_judge_that_was_trained_again_is_built_again(tmp_path):
    judge = MODELS["english"].judge
    (other := tmp_path / "judge.safetensors").write_bytes(judge.adapter.read_bytes() + b" ")
    assert cache.built_folder(judge, Settings()) != cache.built_folder(replace(judge, adapter=other), Settings())
    assert judge.adapter.stat().st_size < 20_000_000
