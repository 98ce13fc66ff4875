"""Downloading the models, and answering when the judge cannot be had."""

import hashlib
import socket
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from quoth import build_graph
from quoth.models.cache import built_folder
from quoth.models.catalogue import MODELS
from quoth.models.download import FILES, WEIGHTS, hub_files
from quoth.models.encoders import Encoders
from quoth.models.onnx_encoders import OnnxJudge
from quoth.progress import silent
from quoth.settings import Settings

JUDGE = MODELS["english"].judge
SERVED = {name: name.encode() for name in FILES} | {WEIGHTS: bytes(3_000_000)}


@pytest.fixture(scope="module")
def smaller_models():
    """Each model but the judge, with its original files and its built folder, so that no test builds one."""
    with closing(Encoders(Settings(judge=False))) as encoders:
        encoders.load()
        models = [each.model for each in encoders.all()]
    return [(model, hub_files(model, silent), built_folder(model, Settings())) for model in models]


@pytest.fixture
def use_hub(tmp_path, monkeypatch):
    """Points the hub's client, with an empty cache, at a port on loopback."""

    def use(port):
        url = f"http://127.0.0.1:{port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1_000_000)

    return use


@pytest.fixture
def refusing_hub(smaller_models, use_hub):
    with socket.socket() as held:  # bound, so that nothing else takes the port, but not listening
        held.bind(("127.0.0.1", 0))
        use_hub(held.getsockname()[1])
        yield


@pytest.fixture
def hub_requests(use_hub):
    """The paths that a stand-in hub is asked for."""
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            body = SERVED[self.path.rpartition("/")[2]]
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("X-Repo-Commit", JUDGE.revision)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        use_hub(server.server_port)
        yield asked
        server.shutdown()


def warnings_of_two_answers(tmp_path, smaller_models, **settings):
    """Ask twice, with a cache that holds every model but the judge."""
    settings["cache_dir"] = tmp_path / "cache"
    for model, _, built in smaller_models:
        link = built_folder(model, Settings(**settings))
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(built)
    corpus = tmp_path / "lighthouse.md"
    corpus.write_text("The lighthouse was built in 1871. It is 42 metres tall and painted red.")
    found = []
    with build_graph(corpus=corpus, home=tmp_path / "home", **settings) as graph:
        for question, answer in (("How tall is the lighthouse?", "42"), ("When was the lighthouse built?", "1871")):
            result = graph.invoke({"question": question}, {"configurable": {"thread_id": "t"}})
            assert result["status"] == "answered" and answer in result["answer"]
            found.append(result["warnings"])
    return found


def assert_the_judge_is_missed_once_in_each(answers):
    for warnings in answers:
        assert [warning["code"] for warning in warnings] == ["no_judge"]
        assert "quoth doctor --fetch" in warnings[0]["message"]


def test_a_folder_of_models_without_the_judge_still_answers(smaller_models, refusing_hub, tmp_path):
    for model, files, _ in smaller_models:
        (folder := tmp_path / "models" / model.slug).mkdir(parents=True)
        for name, path in files.items():
            (folder / name).symlink_to(path)
    answers = warnings_of_two_answers(tmp_path, smaller_models, models_dir=tmp_path / "models")
    assert_the_judge_is_missed_once_in_each(answers)


def test_a_machine_that_cannot_download_the_judge_still_answers(smaller_models, refusing_hub, tmp_path):
    assert_the_judge_is_missed_once_in_each(warnings_of_two_answers(tmp_path, smaller_models))


def test_a_judge_that_is_switched_off_is_neither_loaded_nor_missed(smaller_models, tmp_path, monkeypatch):
    monkeypatch.setattr(OnnxJudge, "load", lambda _: pytest.fail("the judge was loaded"))
    assert warnings_of_two_answers(tmp_path, smaller_models, judge=False) == [[], []]


def test_a_download_asks_for_the_pinned_revision_reports_bytes_and_happens_once(hub_requests):
    told = []
    files = hub_files(JUDGE, lambda *report: told.append(report))
    assert {name: path.read_bytes() for name, path in files.items()} == SERVED
    assert set(hub_requests) == {f"/{JUDGE.name}/resolve/{JUDGE.revision}/{name}" for name in FILES}
    assert {(label, total) for label, _, total in told} == {(f"Downloading {JUDGE.name} (3 MB)", 3_000_000)}
    done = [done for _, done, _ in told]
    assert done == sorted(done)
    assert done.count(0) == done.count(3_000_000) == 1  # the start is announced once, and so is the end
    assert any(1_000_000 <= bytes_so_far <= 2_000_000 for bytes_so_far in done)
    hub_requests.clear()
    assert hub_files(JUDGE, silent) == files and not hub_requests
