"""The fitted weights of scoring and confidence. The scripts benchmarks/fit_*.py fit them."""

SELECTION_WEIGHTS = {"judge": 0.8, "relevance": 0.35}

# The log-odds that an answer is right, for each kind of answer.
CONFIDENCE = {
    "judged": {"bias": -1.1, "judge": 0.4, "sentence": 0.09, "cosine": 2.4, "coverage": 0.4, "off_subject": -0.17, "exact_term": 3.3},
    "unjudged": {"bias": -1.069, "reranker": 0.18, "coverage": 4.38, "exact_term": 3.3},
    "table": {
        "bias": 2.77,
        "named": 0.56,
        "unknown_words": -4.14,
        "unknown_in_named_file": -2.64,
        "other_rows_words": -1.15,
        "loose_words": -1.77,
        "row_unsaid": -2.01,
        "rival": -2.36,
        "from_sentences": -0.23,
        "figure_unasked": -3.07,
    },
    "structure": {"bias": 2.2, "unlike": 0.0, "lacking": 0.0},
    "exact": {"bias": 30.0},
    "nothing": {"bias": -30.0},
    "table_lacks_it": {"bias": -2.944439},
    "on_trust": {"bias": -0.2},
    "own_words": {"bias": -0.847298},
    "carried": {"bias": 0.0, "earlier": 1.0},
}
