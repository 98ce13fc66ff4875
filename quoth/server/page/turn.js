// One turn of the conversation, drawn from its record.

import { counted, duration, element } from "./dom.js";
import { openCitation, placeOf } from "./source.js";

export function waitingTurn(question) {
  return turnWith(question, element("p", { class: "reply muted waiting" }, "Reading the documents…"));
}

/** `actions` has a function for each button under the reply, by its label. */
export function finishedTurn(question, result, actions) {
  const buttons = Object.entries(actions).map(([label, click]) => element("button", { click }, label));
  const reply = element(
    "div",
    { class: `reply ${result.status}` },
    result.status === "answered" ? answered(result) : refused(result),
    result.warnings.map(({ message }) => element("p", { class: "warning" }, message)),
    element("footer", {}, element("span", { class: "muted" }, factsOf(result)), buttons),
  );
  return turnWith(question, reply);
}

function turnWith(question, reply) {
  return element("article", {}, element("h2", { class: "question", dir: "auto" }, question), reply);
}

function answered(result) {
  return [
    result.needs_human_review && element("p", { class: "badge" }, "Check this against its source"),
    element("p", { class: "answer", dir: "auto" }, withMarkers(result)),
    ...result.citations.map((citation, at) => citationButton(citation, at + 1)),
  ];
}

function refused({ reason, answer, nearest }) {
  return [
    element("p", { class: "badge" }, `Refused: ${reason.replaceAll("_", " ")}`),
    element("p", {}, answer),
    nearest.length > 0 && element("h3", {}, "Nearest passages"),
    ...nearest.map((citation) => citationButton(citation)),
  ];
}

function withMarkers({ answer, citations, style }) {
  // A quote's own marker ends its line. Any other [2] in it is the document's text.
  const pieces = answer.split(style === "quoted" ? /( ?\[\d+\])$/m : /( ?\[\d+\])/);
  return pieces.map((piece, at) => {
    const number = at % 2 && piece.replace(/\D/g, "");
    const citation = citations[number - 1];
    if (!citation) return piece;
    const click = () => openCitation(citation);
    const marker = element("button", { class: "marker", "aria-label": `Citation ${number}`, click }, number);
    return element("span", { class: "unbroken" }, "\u00a0", marker);
  });
}

function citationButton(citation, number) {
  return element(
    "button",
    { class: "citation", click: () => openCitation(citation) },
    number && element("span", { class: "marker" }, String(number)),
    element("span", { class: "place" }, placeOf(citation)),
    citation.kind === "tool" && element("span", { class: "badge" }, "not from your documents"),
    !number && element("span", { class: "quote", dir: "auto" }, citation.quote),
  );
}

function factsOf({ status, confidence, seconds, model_calls: calls }) {
  const sureness = status === "answered" && `confidence ${confidence.toFixed(2)}`;
  return [sureness, calls && counted(calls, "model call"), duration(seconds)].filter(Boolean).join(" · ");
}
