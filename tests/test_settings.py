"""Where settings come from, and what a stranger's file may not do."""

from pathlib import Path

import pytest

from quoth import QuothError
from quoth.settings import load_settings
from quoth.settings.sources import user_settings_path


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
        ('postgres_url = "postgresql://localhost/quoth?host=db.invalid"', "may not do"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(line, said):
    Path("quoth.toml").write_text(line, encoding="utf-8")
    with pytest.raises(QuothError, match=said) as raised:
        load_settings()
    assert "quoth.toml" in str(raised.value)
