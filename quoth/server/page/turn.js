// One finished turn, drawn from its record.

import { copy, forkThread, mark, openSource, showSteps } from "./actions.js";
import { button, element } from "./dom.js";
import { state } from "./state.js";
import { outcomeOf, refusalText, warningText } from "./wording.js";

const UNMARKABLE = ["blocked", "invalid_input"];

export function turnWith(question, reply) {
  return element("article", {}, element("h2", { class: "question", dir: "auto" }, question), reply);
}

export function finishedTurn(turn) {
  const { result } = turn;
  const [outcome, words] = outcomeOf(result);
  const answered = result.status === "answered";
  const percent = Math.min(Math.round(result.confidence * 100), 99);
  const confidence = ["sure", "probable"].includes(outcome) && element("span", { class: "muted" }, `${percent}% sure`);
  const warnings = result.warnings.map(warningText).filter(Boolean);
  const reply = element(
    "div",
    { class: `reply ${outcome}` },
    element("header", {}, element("p", { class: "badge" }, words), confidence),
    result.limit && element("p", { class: "limit", dir: "auto" }, result.limit),
    answered
      ? element("p", { class: "answer", dir: "auto" }, withMarkers(turn))
      : element("p", {}, refusalText(result)),
    byPlace(turn).flatMap((group) => [!answered && nearestHeading(turn, group[0]), referenceRow(turn, group)]),
    warnings.map((text) => element("p", { class: "warning" }, text)),
    footer(turn),
  );
  return turnWith(turn.question, reply);
}

/** A guess has a heading of its own, and the other passages share one. */
function nearestHeading({ references, result }, at) {
  if (result.verdict) return at === 0 && element("h3", {}, "Nearest passages");
  if (references[at].citation.guess) return element("h3", {}, "Best guess, which may not answer");
  return (at === 0 || references[at - 1].citation.guess) && element("h3", {}, "Nearest passages");
}

function withMarkers({ turn, references, pieces }) {
  return pieces.map((piece, at) => {
    if (typeof piece === "string") return piece;
    // They are numbered afresh, since a table's header has a number in the record but is not shown.
    const number = 1 + references.findIndex((reference) => reference.number === piece);
    const { citation } = references[number - 1];
    const click = () => openSource(citation.source, citation, turn);
    const marker = button(`marker ${turn} ${at}`, { class: "marker", "aria-label": `Citation ${number}`, click }, String(number));
    return element("span", { class: "unbroken" }, "\u00a0", marker);
  });
}

/** The positions of the references. Neighbours from one place share a row, if each has a marker to open it by. */
function byPlace({ references, pieces }) {
  const groups = [];
  references.forEach(({ number, place, heading }, at) => {
    const before = references[at - 1];
    const same = before?.place === place && before.heading === heading && pieces.includes(number);
    if (same) groups.at(-1).push(at);
    else groups.push([at]);
  });
  return groups;
}

function referenceRow(turn, group) {
  const [at, last] = [group[0], group.at(-1)];
  const { number, place, heading, citation } = turn.references[at];
  const open = button(
    `citation ${turn.turn} ${at}`,
    {
      class: "citation",
      title: place,
      "data-covers": group.map((each) => `${turn.turn}.${each}`).join(" "),
      click: () => openSource(citation.source, citation, turn.turn),
    },
    number && element("span", { class: "marker" }, last > at ? `${at + 1}–${last + 1}` : String(at + 1)),
    element(
      "span",
      { class: "where" },
      heading && element("span", { class: "heading clipped", dir: "auto" }, heading.replaceAll(" > ", " › ")),
      element("span", { class: "place" }, placeInTwo(citation, place)),
      citation.kind === "tool" && element("span", { class: "outside" }, "not from your documents"),
      !number &&
        element("span", { class: citation.guess ? "guess" : "quote", dir: "auto" }, citation.preview ?? citation.quote),
    ),
  );
  const picked = turn.mark?.nearest === at + 1;
  const click = () => mark(state.place.threadId, turn.turn, picked ? null : { verdict: "wrong", nearest: at + 1 });
  const pick =
    !number &&
    !turn.result.verdict &&
    button(`pick ${turn.turn} ${at}`, { class: "pick", "aria-pressed": picked, click }, "This was the answer");
  return element("div", { class: "reference" }, open, pick);
}

/** Only the file's name is cut short if it is long, so that its page or line still shows. */
function placeInTwo({ source }, place) {
  const name = place.startsWith(source) ? source : place;
  const rest = place
    .slice(name.length)
    .replace(/^:(\d+)-/, ", lines $1–")
    .replace(/^:/, ", line ");
  return [name, rest].map((text) => element("span", { class: "clipped" }, text));
}

function footer({ turn, result, text, mark: marked }) {
  const action = (label, title, click) => button(`${label} ${turn}`, { title, click }, label);
  const verdict = (label, chosen) => {
    const pressed = marked?.verdict === chosen;
    const click = () => mark(state.place.threadId, turn, pressed ? null : { verdict: chosen });
    return button(`${label} ${turn}`, { class: chosen, "aria-pressed": pressed, click }, label);
  };
  // The second click of a double click may land on the copy's own button.
  const fork = (event) => event.detail < 2 && forkThread(state.place.threadId, turn);
  const markable = result.status !== "error" && !result.verdict && !UNMARKABLE.includes(result.reason);
  return element(
    "footer",
    {},
    markable &&
      element(
        "span",
        { role: "group", "aria-label": "Was this right?" },
        verdict("Right", "right"),
        verdict("Wrong", "wrong"),
      ),
    element(
      "span",
      {},
      result.status === "answered" && action("Copy", "Copy the answer with its sources", () => copy(text)),
      action("Replay", "See how this was worked out", () => showSteps(turn)),
      action("Fork", "Go on from here in a copy of this thread", fork),
    ),
  );
}
