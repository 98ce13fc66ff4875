"""Every fitted weight. The scripts benchmarks/fit_*.py fit them, and show how they do on sets held out."""

# How candidates are ordered.
PROMISE = {"coverage": 0.25, "rank": -0.05}  # added to the cosine, before reranking
RELEVANCE = {"reranker": 0.45, "cosine": 8.0}
MERIT = {"judge": 0.7, "reader": 0.05}  # added to the relevance

# The log-odds that a quoted answer is right, for each set of models.
CONFIDENCE = {
    "judged": {
        "bias": -2.008,
        "judge": 0.503,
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
}

# The log-odds that an answer needs a second passage too.
LINK = {
    "bias": -10.122,
    "subject_in_query": 2.467,
    "subject_in_first": 3.944,
    "subject_is_missing": 3.43,
    "other_side": 4.014,
    "shared_name": 2.461,
    "shared_name_and_rest": 4.204,
    "shares_the_answer": 0.602,
    "nested": 2.063,
    "fact": 2.389,
}

# The log-odds that an answer from a table is right.
TABLES = {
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
}
