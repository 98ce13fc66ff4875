"""An app whose models remember their scores on disk, so that trying another idea takes seconds."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from quoth.app import App
from quoth.models.cache import adapter_digest
from quoth.models.encoders import Encoders
from quoth.models.protocols import Support, Verdict
from quoth.settings import load_settings


class Scores:
    """What each model made of each input."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, value TEXT)"
        )

    def of(self, inputs: Sequence[str], work_out: Callable[[], Any]) -> Any:
        key = hashlib.sha256(json.dumps(inputs).encode()).digest()
        if row := self._database.execute("SELECT value FROM scores WHERE key = ?", [key]).fetchone():
            return json.loads(row[0])
        value = work_out()
        self._database.execute("INSERT OR REPLACE INTO scores VALUES (?, ?)", [key, json.dumps(value)])
        return value


def cached_app(folder: Path, **settings: Any) -> App:
    """An app over a set's docs/. The scores are kept in the home."""
    app = App(load_settings(corpus=folder / "docs", **settings))
    _remember(app.encoders, Scores(app.settings.home / "model-scores.sqlite"))
    return app


def remember_checker(app: App) -> None:
    """Keep the checker's scores too. It is loaded for that, so this is apart from `cached_app`."""
    checker, scores = app.encoders.checker, Scores(app.settings.home / "model-scores.sqlite")
    if checker and checker.model.adapter:
        read, name = checker.read, adapter_digest(checker.model.adapter)
        checker.read = lambda *pair: Support(*scores.of([name, *pair], lambda: read(*pair)))


def _remember(encoders: Encoders, scores: Scores) -> None:
    reranker, judge = encoders.reranker, encoders.judge
    score = reranker.score
    reranker.score = lambda query, texts: [
        scores.of([reranker.model.revision, query, text], lambda text=text: score(query, [text])[0]) for text in texts
    ]
    if judge:
        read = judge.read
        judge.read = lambda *pair: Verdict(
            *scores.of([adapter_digest(judge.model.adapter), *pair], lambda: read(*pair))
        )
