"""The runs that SKILL.md shows are what quoth gives."""

import json
import re


def shortened_like(shown, real):
    if isinstance(shown, dict):
        return {key: shortened_like(value, real[key]) for key, value in shown.items()}
    if isinstance(shown, list):
        return [shortened_like(*pair) for pair in zip(shown, real, strict=False)]
    return real


def test_the_pair_of_runs_is_real(make_graph, sample_corpus):
    skill, graph = (sample_corpus.parent / "SKILL.md").read_text(encoding="utf-8"), make_graph()
    runs = re.findall(r'^\$ quoth ask --json --corpus corpus "(.*?)"\n(.*?)```', skill, re.MULTILINE | re.DOTALL)
    assert len(runs) == 2
    for question, shown in runs:
        real = graph.invoke({"question": question}, {"configurable": {"thread_id": question}})
        assert shortened_like(json.loads(shown), real) == json.loads(shown)
