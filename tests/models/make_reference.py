"""Writes reference.json from the original models. Needs PyTorch and sentence-transformers, which quoth does not.

Run it in the benchmarks' environment for the peers: ~/.cache/quoth/peers/bin/python -m tests.models.make_reference
"""

import json
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import AutoModelForQuestionAnswering, AutoModelForSeq2SeqLM, AutoTokenizer

from quoth.models.catalogue import MODELS

PAIRS = [
    ["How tall is the lighthouse?", "The lighthouse was built in 1871. It is 42 metres tall and painted red."],
    ["Who wrote the report?", "Tomatoes need six hours of sun a day and regular watering."],
    ["Wann fährt die Fähre?", "Die Fähre legt jeden Morgen um sieben Uhr ab."],
]
INSTRUCTION = "Question: {}\n\nDoes the text above contain the answer to the question?\nOPTIONS:\n- yes\n- no"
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


def embed(model):
    embedder = SentenceTransformer(model.name, revision=model.revision)
    return embedder.encode([text for _, text in PAIRS], normalize_embeddings=True).astype(float).round(4).tolist()


def rerank(model):
    logits = CrossEncoder(model.name, revision=model.revision).predict(PAIRS, activation_fn=torch.nn.Identity())
    return logits.astype(float).round(3).tolist()


def read(model):
    tokenizer, reader = load(model, AutoModelForQuestionAnswering)
    found = []
    for question, text in PAIRS[:2]:
        inputs = tokenizer(question, text, return_offsets_mapping=True, return_tensors="pt")
        offsets = inputs.pop("offset_mapping")[0].tolist()
        output = reader(**inputs)
        starts, ends = output.start_logits[0].tolist(), output.end_logits[0].tolist()
        inside = [at for at, sequence in enumerate(inputs.sequence_ids()) if sequence == 1]
        _, first, last = max((starts[a] + ends[b], a, b) for a in inside for b in inside if a <= b)
        some_answer = sum(logits[0, inside].logsumexp(0).item() for logits in (output.start_logits, output.end_logits))
        margin = round(some_answer - starts[0] - ends[0], 3)
        found.append({"answer": text[offsets[first][0] : offsets[last][1]], "margin": margin})
    return found


def judge(model):
    """The log-odds of "yes" against "no" as the first word of the reply."""
    tokenizer, network = load(model, AutoModelForSeq2SeqLM)
    yes, no = (tokenizer(word).input_ids[0] for word in ("yes", "no"))
    start = torch.tensor([[network.config.decoder_start_token_id]])
    found = []
    for question, text in JUDGED:
        instruction = INSTRUCTION.format(question)
        ids = tokenizer(f"{text}\n\n{instruction}", return_tensors="pt").input_ids
        logits = network(input_ids=ids, decoder_input_ids=start).logits[0, 0]
        log_odds = round((logits[yes] - logits[no]).item(), 3)
        found.append({"text": text, "instruction": instruction, "tokens": ids.shape[1], "log_odds": log_odds})
    return found


def load(model, kind):
    tokenizer = AutoTokenizer.from_pretrained(model.name, revision=model.revision)
    return tokenizer, kind.from_pretrained(model.name, revision=model.revision, dtype=torch.float32)


@torch.no_grad()
def main():
    heads = {"embed": embed, "rerank": rerank, "read": read, "judge": judge}
    models = [model for each in MODELS.values() for model in vars(each).values() if model]
    reference = {"pairs": PAIRS} | {model.name: heads[model.head](model) for model in models}
    Path(__file__).with_name("reference.json").write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
