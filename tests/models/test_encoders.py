import json
import shutil
import socket
from pathlib import Path

import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding

from quoth.errors import QuothError
from quoth.models import cache
from quoth.models.catalogue import MODELS
from quoth.models.download import hub_files
from quoth.models.encoders import Encoders
from quoth.progress import silent
from quoth.settings import Settings

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())
PAIRS = REFERENCE["pairs"]
FILLER = "The committee met again and discussed the colour of the curtains. " * 90


@pytest.fixture(scope="module")
def english():
    return Encoders(Settings())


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


def test_reader_matches_the_original_model(english):
    answerable, unanswerable = REFERENCE[english.reader.model.name]
    found, missing = (english.reader.read(question, [text])[0] for question, text in PAIRS[:2])
    assert PAIRS[0][1][found.start : found.end] == answerable["answer"]
    assert [found.margin, missing.margin] == pytest.approx([answerable["margin"], unanswerable["margin"]], abs=1.5)


def test_nothing_is_cut_off_at_the_token_limit(english):
    question, fact = PAIRS[0]
    span = english.reader.read(question, [FILLER + fact])[0]
    assert "42 metres" in (FILLER + fact)[span.start : span.end]
    with_fact, without = english.reranker.score(question, [FILLER + fact, FILLER + PAIRS[1][1]])
    assert with_fact > without + 1  # cut at the limit, the two would be the same text
    vectors = english.embedder.embed_passages([FILLER + fact, FILLER])
    assert np.argmax(vectors @ english.embedder.embed_query(question)) == 0


def test_a_score_does_not_depend_on_its_neighbours(english):
    question, text = PAIRS[0]
    assert english.reranker.score(question, [text])[0] == english.reranker.score(question, [FILLER, text])[1]


def test_models_come_from_a_folder_with_no_network_and_a_damaged_build_is_redone(models_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("the network was touched"))
    settings = Settings(models_dir=models_dir, cache_dir=tmp_path)
    first = Encoders(settings).reranker.score(PAIRS[0][0], [PAIRS[0][1]])
    next(tmp_path.rglob("model.onnx")).write_bytes(b"half a file")
    assert Encoders(settings).reranker.score(PAIRS[0][0], [PAIRS[0][1]]) == first


def test_unsound_int8_falls_back_to_the_original_weights(models_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "LARGEST_PROBE_ERROR", 0)
    reranker = Encoders(Settings(models_dir=models_dir, cache_dir=tmp_path)).reranker
    assert reranker.score(PAIRS[0][0], [PAIRS[0][1]])[0] == pytest.approx(REFERENCE[reranker.model.name][0], abs=0.01)


def test_a_folder_without_the_model_says_what_to_put_there(tmp_path):
    with pytest.raises(QuothError, match=r"tinyroberta-squad2 is not in .*model\.safetensors"):
        Encoders(Settings(models_dir=tmp_path)).reader.load()


def test_langchain_embeddings_get_unit_vectors_and_their_own_identity():
    small, large = (Encoders(Settings(), embeddings=DeterministicFakeEmbedding(size=n)).embedder for n in (8, 16))
    vectors = small.embed_passages(["short", FILLER])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1])
    assert small.name != large.name
