"""Every fitted weight. The scripts benchmarks/fit_*.py fit them, and show how they do on sets held out."""

# How candidates are ordered.
RELEVANCE = {"reranker": 0.45, "cosine": 8.0}
MERIT = {"judge": 0.7, "reader": 0.05}  # added to the relevance

# The log-odds that a quoted answer is right, for each set of models.
CONFIDENCE = {
    "judged": {"bias": -2.33, "judge": 0.57, "cosine": 4.4, "reader": 0.09},
    "light": {"bias": -2.33, "reranker": 0.2, "cosine": 4.4, "reader": 0.09},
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
