"""Requests that schemathesis makes up from the OpenAPI description, valid and not."""

import subprocess
import sys

import pytest

from tests.server.serving import REFUND, TOKENS, bearer

pytest.importorskip("schemathesis", reason="schemathesis is not installed")

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Some requests name things that exist, or else most would end at a 404.
CONFIG = """
[dictionaries.threads]
values = ["known"]
[dictionaries.sources]
values = ["overview.md"]
[dictionaries.turns]
values = [1]
[parameters]
"path.thread_id" = { dictionary = "threads", probability = 0.5 }
"path.turn" = { dictionary = "turns", probability = 0.5 }
"query.source" = { dictionary = "sources", probability = 0.5 }
"""


def test_no_request_gives_a_server_error_or_an_undescribed_reply(serve, tmp_path):
    client = serve(api_tokens=TOKENS, requests_per_minute=1_000_000)
    client.post("/ask", json={"question": REFUND, "thread_id": "known"}, headers=bearer("ann"))
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    command = [sys.executable, "-m", "schemathesis.cli", "run", str(client.base_url.join("/openapi.json"))]
    options = ["--checks", CHECKS, "--max-examples", "10", "--seed", "1", "--phases", "examples,coverage,fuzzing"]
    token = ["--header", f"Authorization: Bearer {TOKENS['ann']}"]
    run = subprocess.run([*command, *options, *token], cwd=tmp_path, capture_output=True, text=True)
    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert "Tested: 28" in run.stdout
