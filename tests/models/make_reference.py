"""Writes reference.json from the original models. Needs PyTorch and sentence-transformers, which quoth does not."""

import json
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

PAIRS = [
    ["How tall is the lighthouse?", "The lighthouse was built in 1871. It is 42 metres tall and painted red."],
    ["Who wrote the report?", "Tomatoes need six hours of sun a day and regular watering."],
    ["Wann fährt die Fähre?", "Die Fähre legt jeden Morgen um sieben Uhr ab."],
]
EMBEDDERS = ["sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]
RERANKERS = ["cross-encoder/ms-marco-MiniLM-L6-v2", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"]
READER = "deepset/tinyroberta-squad2"


def read(question, text):
    inputs = AutoTokenizer.from_pretrained(READER)(question, text, return_offsets_mapping=True, return_tensors="pt")
    offsets = inputs.pop("offset_mapping")[0].tolist()
    with torch.no_grad():
        output = AutoModelForQuestionAnswering.from_pretrained(READER)(**inputs)
    starts, ends = output.start_logits[0].tolist(), output.end_logits[0].tolist()
    inside = [at for at, sequence in enumerate(inputs.sequence_ids()) if sequence == 1]
    _, first, last = max((starts[a] + ends[b], a, b) for a in inside for b in inside if a <= b)
    some_answer = sum(logits[0, inside].logsumexp(0).item() for logits in (output.start_logits, output.end_logits))
    return {"answer": text[offsets[first][0] : offsets[last][1]], "margin": round(some_answer - starts[0] - ends[0], 3)}


def main():
    reference = {"pairs": PAIRS, READER: [read(*pair) for pair in PAIRS[:2]]}
    for name in EMBEDDERS:
        vectors = SentenceTransformer(name).encode([text for _, text in PAIRS], normalize_embeddings=True)
        reference[name] = vectors.astype(float).round(4).tolist()
    for name in RERANKERS:
        logits = CrossEncoder(name).predict(PAIRS, activation_fn=torch.nn.Identity())
        reference[name] = logits.astype(float).round(3).tolist()
    Path(__file__).with_name("reference.json").write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
