"""The weights of scoring and confidence. docs/evaluation.md says how most are fitted; the others are marked."""

# These two are set, and not fitted.
SELECTION_WEIGHTS = {"judge": 0.8, "relevance": 0.45}

# The log-odds that an answer is right, for each kind of answer.
CONFIDENCE = {
    "judged": {
        "bias": -1.09,
        "judge": 0.402,
        "sentence": 0.031,
        "cosine": 1.49,
        "coverage": 1.1,
        "off_subject": -0.097,
    },
    # `off_subject` is set to the English weight, since the folders that the others are fitted on are all small.
    "judged_multilingual": {"bias": -0.503, "judge": 0.603, "reranker": 0.155, "coverage": 1.667, "off_subject": -0.1},
    "unjudged_english": {"bias": -0.887, "reranker": 0.038, "cosine": 1.219, "coverage": 0.971, "off_subject": -0.15},
    "unjudged_multilingual": {"bias": -0.046, "reranker": 0.22, "coverage": 0.842},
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
    "structure": {"bias": 2.187, "unlike": -3.529, "lacking": -1.294},
    # The log-odds that a verdict on a claim is right.
    "supported": {"bias": -3.05, "checker": 1.23, "words": 1.42},
    "contradicted": {"bias": 0.32, "checker": 1.02, "words": -0.21, "unmet_detail": 0.4},
    "not_found": {"bias": 0.83, "checker": 0.52, "words": -0.93, "unmet_detail": -2.15},
    # These are set, and not fitted.
    "word_for_word": {"bias": 3.5},
    "by_words": {"bias": 0.0},
    "exact": {"bias": 30.0},
    "nothing": {"bias": -30.0},
    "table_lacks_it": {"bias": -2.944439},
    "on_trust": {"bias": -0.200670695},
    "own_words": {"bias": -0.847298},
    "carried": {"bias": 0.0, "earlier": 1.0},
}
