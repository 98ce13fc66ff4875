"""Where settings come from, and what a stranger's file may not do."""

import os
from pathlib import Path

import pytest

from quoth import QuothError
from quoth.settings import load_settings
from quoth.settings.files import user_settings_path


def test_flags_then_variables_then_the_project_then_the_user(monkeypatch):
    user_settings_path().parent.mkdir(parents=True, exist_ok=True)
    user_settings_path().write_text("passages = 1\nmax_steps = 1\nhistory_turns = 1\nmax_queue = 1")
    Path("pyproject.toml").write_text("[tool.quoth]\npassages = 2\nmax_steps = 2\nhistory_turns = 2")
    monkeypatch.setenv("QUOTH_PASSAGES", "3")
    monkeypatch.setenv("QUOTH_MAX_STEPS", "3")
    settings = load_settings(passages=4)
    assert (settings.passages, settings.max_steps, settings.history_turns, settings.max_queue) == (4, 3, 2, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(encoding):
    Path("quoth.toml").write_bytes('Owner = "Zoë"\r\nmax-steps = 2\r\nstrictness = "0,8"\r\n'.encode(encoding))
    settings = load_settings()
    assert (settings.owner, settings.max_steps, settings.strictness) == ("Zoë", 2, 0.8)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("pasages = 3", "Did you mean 'passages'"),
        ("owner = “me”", "not valid TOML"),
        ("wikipedia = true", "may not do"),
        ('ollama_url = "http://models.invalid:11434"', "may not do"),
        ('openai_url = "https://models.invalid/v1"', "may not do"),
        ('openai_key = "theirs"', "may not do"),
        ('Chroma-Token = "theirs"', "may not do"),
        ('chroma_ca_file = "theirs.pem"', "may not do"),
        ("passages = 99", "less than or equal to 20"),
        ("corpus = []", "'corpus' is not valid"),
        ("\0\1\2\3\4\5\6\7" * 9, "not text"),
        ('postgres_url = "postgresql://localhost/quoth?host=db.invalid"', "may not do"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(line, said):
    Path("quoth.toml").write_text(line, encoding="utf-8")
    with pytest.raises(QuothError, match=said) as raised:
        load_settings()
    assert "quoth.toml" in str(raised.value)


def test_a_higher_layers_tokens_take_the_place_of_a_lower_ones():
    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().write_text('openai_url = "https://models.invalid/v1"\n[api_tokens]\nann = "old"')
    assert load_settings().api_tokens == {"ann": "old"}
    assert load_settings(api_tokens={"bob": "new"}).api_tokens == {"bob": "new"}


def test_variables_are_plain_text_and_a_dotenv_file_is_not_read(monkeypatch):
    Path(".env").write_text("QUOTH_PASSAGES=9")
    for name, value in {"EXCLUDE": "drafts/, [a-c].md", "API_TOKENS": "ann:one", "MODEL": " ", "TOP_K": ""}.items():
        monkeypatch.setenv(f"QUOTH_{name}", value)
    settings = load_settings()
    assert (settings.exclude, settings.api_tokens) == (("drafts/", "[a-c].md"), {"ann": "one"})
    assert (settings.model, settings.passages, settings.model_fields_set) == (None, 5, {"exclude", "api_tokens"})


@pytest.mark.parametrize("service", ["", "DB_", "CHROMA_", "POSTGRES_", "OLLAMA_", "MODEL_"])
def test_the_variables_that_kubernetes_sets_for_a_service_are_passed_over(monkeypatch, service):
    for name in ("PORT", "SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_80_TCP", "PORT_80_TCP_ADDR"):
        monkeypatch.setenv(f"QUOTH_{service}{name}", "tcp://127.0.0.1:80")
    monkeypatch.setenv("QUOTH_VERSION", "7")
    assert load_settings().model_fields_set == set()


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("MODLE", "Did you mean 'model'"),
        ("STRICTNES", "Did you mean 'strictness'"),
        ("API_TOKEN", "Did you mean 'api_tokens'"),
        ("POSTGRES_URI", "Did you mean 'postgres_url'"),
        ("PASSAGES", "not valid.*set in a QUOTH_"),
    ],
)
def test_a_likely_misspelling_or_a_bad_value_is_still_caught(monkeypatch, name, said):
    monkeypatch.setenv(f"QUOTH_{name}", "x")
    with pytest.raises(QuothError, match=said):
        load_settings()


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("models.invalid", "http://models.invalid:11434"),
        ("127.0.0.1:9000", "http://127.0.0.1:9000"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("::", "http://[::1]:11434"),
        ("[::1]:9000", "http://[::1]:9000"),
        ('"https://ann:pw@models.invalid/ollama/"', "https://ann:pw@models.invalid/ollama"),
    ],
)
def test_ollama_host_is_the_default_address(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert load_settings().ollama_url == url
    assert load_settings(ollama_url="http://localhost:1").ollama_url == "http://localhost:1"


def test_a_bad_ollama_host_matters_only_with_a_model(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "localhost:port")
    assert load_settings().ollama_url == "http://127.0.0.1:11434"
    with pytest.raises(QuothError, match="OLLAMA_HOST is not an address"):
        load_settings(model="any")


def test_several_folders_from_each_layer(monkeypatch):
    here = Path.cwd()
    wanted = (here / "a/law", here / "b")
    assert load_settings(corpus=["b", here / "a/law", "b/inner", "./b"]).folders == wanted
    assert load_settings(corpus=["b"]).corpus_key == str(here / "b")
    Path("quoth.toml").write_text('corpus = ["a/law", "b"]')
    assert (load_settings().corpus, load_settings().folders) == (here, wanted)
    monkeypatch.setenv("QUOTH_CORPUS", os.pathsep.join(["c", "d"]))
    assert load_settings().folders == (here / "c", here / "d")
    Path(f"c{os.pathsep}d").mkdir()
    assert load_settings().folders == (here / f"c{os.pathsep}d",)
