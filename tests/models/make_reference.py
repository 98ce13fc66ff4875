"""Writes reference.json from the original models. Needs PyTorch and sentence-transformers, which quoth does not.

It must be run again whenever the judge or the checker is trained again.
Run it in the benchmarks' environment for the peers: ~/.cache/quoth/peers/bin/python -m tests.models.make_reference
"""

import json
import re
from pathlib import Path

import torch
from safetensors.torch import load_file
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from quoth.models.catalogue import CHECKER, MODELS

PAIRS = [
    ["How tall is the lighthouse?", "The lighthouse was built in 1871. It is 42 metres tall and painted red."],
    ["Who wrote the report?", "Tomatoes need six hours of sun a day and regular watering."],
    ["Wann fährt die Fähre?", "Die Fähre legt jeden Morgen um sieben Uhr ab."],
]
ALLOTMENTS = (
    "Allotment rules\nPlots are let from the first of March, and the rent is due within thirty days. A tenant keeps at "
    "least three quarters of the plot in cultivation, and the paths beside it mown. Sheds may be no larger than eight "
    "feet by six, and must stand at the end furthest from the main track. Greenhouses need the written consent of the "
    "committee, which meets on the second Tuesday of each month in the room above the library. Hoses may be used to "
    "fill butts but not to water crops, and the supply is turned off from November until the last frost. Bonfires are "
    "allowed only after dusk, and never when the wind blows towards the houses on Mill Lane. A tenant may keep up to "
    "six hens, but no cockerels, ducks or pigs. Bees may be kept by those who have passed a recognised course and "
    "hold insurance. Dogs stay on a lead. Carpet must not be used to smother weeds, since it sheds plastic into the "
    "soil. Fruit trees must be on dwarfing stock, and planted so that they shade no neighbour. The gate is locked at "
    "all times, and a lost key costs twelve pounds to replace. Cars may be brought in to unload, but are then parked "
    "outside. Produce is for the tenant's household and may not be sold, except at the show in September. A plot "
    "that is found neglected at two inspections in a row is taken back, and offered to the next on the waiting list."
)
JUDGED = [
    *PAIRS[:2],
    ["Who built the lighthouse?", PAIRS[0][1]],
    ["Can I bring my dog?", "House rules > Pets\nAnimals are not allowed in the building, except for guide dogs."],
    ["Is there a fee for parking?", "House rules > Parking\nThe car park is behind the hall and closes at midnight."],
    ["What does the large tent cost?", "Hire prices\nItem: large tent; Sleeps: 6; Price a night: €38.50"],
    ["What does the canoe cost?", "Hire prices\nItem: large tent; Sleeps: 6; Price a night: €38.50"],
    ["How do I turn off colour?", "Options\nPass `--no-color`, or set NO_COLOR=1, to print plain text."],
    ["What about notice periods?", "Lease > Ending it\nEither side may end the lease with two months' notice."],
    ["How many hens may I keep?", ALLOTMENTS],
    ["Who chairs the committee?", ALLOTMENTS],
]
CHECKED = [
    ["The lighthouse is 42 metres high.", PAIRS[0][1]],
    ["The lighthouse is white.", PAIRS[0][1]],
    ["The lighthouse has a keeper.", PAIRS[0][1]],
    ["A tenant may keep ducks on the plot, as well as hens and bees.", ALLOTMENTS.partition("\n")[2]],
]


def embed(model):
    embedder = SentenceTransformer(model.name, revision=model.revision)
    return embedder.encode([text for _, text in PAIRS], normalize_embeddings=True).astype(float).round(4).tolist()


def rerank(model):
    logits = CrossEncoder(model.name, revision=model.revision).predict(PAIRS, activation_fn=torch.nn.Identity())
    return logits.astype(float).round(3).tolist()


def judge(model):
    """The original model with the adapter added to it. Each sentence's odds are the mean of its tokens'."""
    (tokenizer, network), found = load(model, AutoModel), []
    adapter = adapt(network, model)
    for question, text in JUDGED:
        context, _, body = text.rpartition("\n")
        sentences = re.split(r"(?<=\.) ", body)
        inputs = tokenizer(question, f"{context}: {body}", return_tensors="pt")
        odds = network(**inputs).last_hidden_state[0] @ adapter["verdict.weight"].T + adapter["verdict.bias"]
        lengths = [len(tokenizer.tokenize(f" {sentence}")) for sentence in sentences]
        means = [round(each.mean().item(), 3) for each in odds[-1 - sum(lengths) : -1, 1].split(lengths)]
        found.append({"asked": [question, context, sentences], "answers": round(odds[0, 0].item(), 3), "odds": means})
    return found


def check(model):
    """The same for the checker: the chances of its three verdicts, and each sentence's odds."""
    (tokenizer, network), found = load(model, AutoModelForSequenceClassification), []
    adapter = adapt(network.deberta, model)
    network.classifier.load_state_dict({part: adapter[f"classifier.{part}"] for part in ("weight", "bias")})
    for claim, text in CHECKED:
        sentences, inputs = re.split(r"(?<=\.) ", text), tokenizer(text, claim, return_tensors="pt")
        output = network(**inputs, output_hidden_states=True)
        odds = output.hidden_states[-1][0] @ adapter["evidence.weight"][0] + adapter["evidence.bias"]
        lengths = [len(tokenizer.tokenize(sentence)) for sentence in sentences]
        means = [round(each.mean().item(), 3) for each in odds[1 : 1 + sum(lengths)].split(lengths)]
        chances = [round(each, 4) for each in output.logits[0].softmax(0).tolist()]
        found.append({"claim": claim, "sentences": sentences, "tokens": len(odds), "chances": chances, "odds": means})
    return found


def adapt(network, model):
    adapter = {name: value.float() for name, value in load_file(model.adapter).items()}
    for name, layer in network.named_modules():
        if f"{name}.up" in adapter:
            layer.weight += adapter[f"{name}.up"] @ adapter[f"{name}.down"]
    return adapter


def load(model, kind):
    tokenizer = AutoTokenizer.from_pretrained(model.name, revision=model.revision)
    return tokenizer, kind.from_pretrained(model.name, revision=model.revision, dtype=torch.float32)


@torch.no_grad()
def main():
    heads = {"embed": embed, "rerank": rerank, "judge": judge, "check": check}
    models = [CHECKER, *(model for each in MODELS.values() for model in vars(each).values())]
    # A model with an adapter goes by the adapter's name, since it may share its own with a reranker.
    named = {model.adapter.stem if model.adapter else model.name: model for model in models}
    reference = {"pairs": PAIRS} | {name: heads[model.head](model) for name, model in named.items()}
    Path(__file__).with_name("reference.json").write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
