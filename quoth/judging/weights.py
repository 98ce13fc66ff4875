"""The fitted weights of scoring and confidence. The scripts benchmarks/fit_*.py fit them."""

SELECTION_WEIGHTS = {"judge": 0.7, "beyond_doubt": 1.75, "margin": 0.05}  # added to the relevance

# The log-odds that an answer is right, for each kind of answer.
CONFIDENCE = {
    "judged": {
        "bias": -2.008,
        "judge": 0.503,
        "beyond_doubt": 1.2575,
        "judge_echoes_no": 0.268,
        "cosine": 3.307,
        "cosine_of_background": 6.234,
        "reader": 0.072,
        "plain_fact": -0.415,
        "reranker_without_reader": 0.181,
        "same_topic": 2.954,
        "coverage_in_small_corpus": 1.799,
    },
    "light": {
        "bias": -1.362,
        "reranker": 0.086,
        "cosine": 2.724,
        "cosine_of_background": 5.952,
        "margin": 0.093,
        "plain_fact": -0.14,
        "reranker_without_reader": 0.156,
        "same_topic": 1.386,
        "coverage_in_small_corpus": 1.576,
    },
    "multilingual": {"bias": -1.069, "reranker": 0.18, "coverage": 4.38},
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
    "structure": {"bias": 2.197225},
    "exact": {"bias": 30.0},
    "nothing": {"bias": -30.0},
    "table_lacks_it": {"bias": -2.944439},
    "own_words": {"bias": -0.847298},
    "carried": {"bias": 0.0, "earlier": 1.0},
}
