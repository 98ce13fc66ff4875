// The middle pane: the first screen, the turns, and the box to ask in.

import { chooseFile, showSteps } from "./actions.js";
import { ask, askAgain, cancel, dismiss } from "./asking.js";
import { button, byId, draw, element, fileName, say } from "./dom.js";
import { askedHere, isAnswering, isUnderWay, state } from "./state.js";
import { finishedTurn, turnWith } from "./turn.js";
import { ERRORS } from "./wording.js";

const UNANSWERED = {
  stopped: "You stopped this question.",
  interrupted: "This question was stopped before it was answered.",
  failed: "quoth could not be reached, so this was not answered.",
};
const UNDER_WAY = { retrieve: "Reading what was found…", plan: "Checking…", act: "Checking…", observe: "Checking…" };

let [shownLast, hadPane] = [null, false];

export function drawConversation() {
  const { place, thread, missing, suggestions, files } = state;
  const [transcript, waiting] = [thread?.transcript ?? [], unanswered()];
  byId("welcome").hidden = Boolean(place.threadId);
  draw(byId("suggestions"), ...(files.length ? [] : suggestions).map((question) => [question, suggestion]));
  byId("thread-bar").hidden = !transcript.length;
  say("thread-origin", thread?.forked_from && `A copy of another thread, up to question ${thread.forked_at_turn}`);
  const absent = missing ? "This thread has been deleted. Ask a question to start a new one." : "Opening the thread…";
  say("thread-note", place.threadId && !thread && !waiting.length && absent);
  draw(
    byId("turns"),
    ...transcript.map((turn) => [[turn.checkpoint_id, turn.mark], () => finishedTurn(turn)]),
    ...waiting.map((asked) => [[asked, thread?.open_question], () => waitingTurn(asked)]),
  );
  markOpenCitation();
  drawAskBox();
  keepInSight(JSON.stringify([place.threadId, transcript.length, waiting.length]));
}

/** Scroll to a new turn; or to the one whose source has just opened, since that narrows this pane. */
function keepInSight(last) {
  const turns = byId("turns");
  if (!turns.checkVisibility()) return;
  const { turn } = state.place;
  if (last !== shownLast) turns.lastElementChild?.scrollIntoView();
  else if (turn && !hadPane) turns.children[turn - 1]?.scrollIntoView({ block: "nearest" });
  [shownLast, hadPane] = [last, Boolean(turn)];
}

/** This tab's questions that have no answer yet, and one that the server has from elsewhere. */
function unanswered() {
  const { thread } = state;
  const turn = (thread?.turns ?? 0) + 1;
  const here = askedHere().map(({ events, ...asked }) => ({ ...asked, turn, node: events.at(-1)?.node }));
  if (!thread?.unfinished || here.some((asked) => isUnderWay(asked) || asked.question === thread.open_question))
    return here;
  return [...here, { question: thread.open_question, after: turn - 1, turn, status: thread.running ? "awaited" : "interrupted" }];
}

function waitingTurn(asked) {
  const { key, question, status, error, node, turn } = asked;
  if (isUnderWay(asked)) {
    const steps = status === "running" && button("watch", { click: () => showSteps(turn) }, "Steps");
    const doing = element("p", { class: "muted" }, UNDER_WAY[node] ?? "Searching the documents…");
    const reply = element(
      "div",
      { class: "reply waiting" },
      doing,
      steps,
      button("stop", { class: "outlined", click: cancel }, "Stop"),
    );
    return turnWith(question ?? "A question", reply);
  }
  const why = error && error !== "unreachable" ? (ERRORS[error] ?? ERRORS.other) : UNANSWERED[status];
  const reply = element(
    "div",
    { class: "reply unanswered" },
    element("p", {}, why),
    question && button(`again ${key}`, { class: "outlined", click: () => askAgain(state.place.threadId, asked) }, "Ask again"),
    key &&
      question !== state.thread?.open_question &&
      button(`dismiss ${key}`, { click: () => dismiss(key) }, "Dismiss"),
  );
  return turnWith(question ?? "A question", reply);
}

function suggestion(question) {
  const click = () => ask(question);
  return element("li", {}, button(`suggest ${question}`, { class: "outlined", dir: "auto", click }, question));
}

function markOpenCitation() {
  const { source, turn } = state.place;
  const shown = state.thread?.transcript.find((each) => each.turn === turn)?.references ?? [];
  const at = shown.findIndex(({ citation }) => JSON.stringify(citation) === JSON.stringify(source?.citation));
  for (const citation of byId("turns").querySelectorAll(".citation")) {
    citation.setAttribute("aria-current", citation.dataset.covers.split(" ").includes(`${turn}.${at}`));
  }
}

function drawAskBox() {
  byId("send").setAttribute("aria-disabled", isAnswering());
  for (const name of ["length", "strictness"]) byId(name).value = state.options[name] ?? "";
  say("overlong", state.overlong);
  byId("scope").hidden = !state.files.length;
  byId("scope-count").textContent = state.files.length > 1 ? `Only in these ${state.files.length}` : "Only in";
  draw(byId("scope-list"), ...state.files.map((path) => [path, scopeChip]));
}

function scopeChip(path) {
  const click = () => {
    chooseFile(path, false);
    byId("question").focus();
  };
  const name = element("span", { class: "clipped", dir: "auto" }, fileName(path));
  return element(
    "li",
    {},
    button(`scope ${path}`, { class: "chip", title: path, "aria-label": `Stop limiting to ${path}`, click }, name, "×"),
  );
}
