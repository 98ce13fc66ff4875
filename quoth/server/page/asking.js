// Asking a question, asking it again, and stopping it.

import { announceChange, oneColumn, openCopy, openThread, request, sourcePlace, toast } from "./actions.js";
import { ApiError, call, stream, threadPath, withQuery } from "./api.js";
import { byId } from "./dom.js";
import { loadDocument, loadSteps, loadThread } from "./loading.js";
import { askedHere, isAnswering, isUnderWay, middlePane, setPlace, state, update } from "./state.js";

const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(6)), (n) => n.toString(16).padStart(2, "0")).join("");

function changeAsked(key, changes) {
  update({ asked: state.asked.map((asked) => (asked.key === key ? { ...asked, ...changes } : asked)) });
}

const forget = (key) => update({ asked: state.asked.filter((asked) => asked.key !== key) });

const isStopped = (key) => (state.asked.find((asked) => asked.key === key)?.status ?? "stopped") === "stopped";

const chosenOptions = () => ({ ...state.options, ...(state.files.length && { files: state.files }) });

let cancelling = null;

export function dismiss(key) {
  forget(key);
  byId("question").focus();
}

/** Resolves to true if the question was turned down as it is written, so that it needs editing. */
export async function ask(question, options = chosenOptions()) {
  if (isAnswering()) return false;
  // The thread is named here and not by the server, so that a reload finds it before its first answer.
  const deleted = state.missing && !askedHere().length;
  const threadId = (!deleted && state.place.threadId) || randomId();
  const [key, after] = [randomId(), state.thread?.turns ?? 0];
  const isReplaced = (asked) => asked.status === "stopped" || asked.question === question;
  const others = state.asked.filter((asked) => asked.threadId !== threadId || !isReplaced(asked));
  const asked = { key, threadId, question, options, after, at: Date.now(), status: "running", events: [] };
  update({ asked: [...others, asked], problem: "" });
  setPlace({ threadId, checking: false, inGrid: false, view: "conversation" }, { replace: threadId === state.place.threadId });
  byId("question").focus();
  await cancelling; // or else it might stop this question
  if (isStopped(key)) return false;
  let [events, result, failure] = [[], null, null];
  try {
    result = await stream("ask", { question, thread_id: threadId, options }, (event) => {
      changeAsked(key, { events: (events = [...events, event]) });
      if (events.length === 1) announceChange();
    });
    if (threadId === state.place.threadId) changeAsked(key, { status: "awaited", turn: result.turn });
    else forget(key);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    failure = error.code;
    changeAsked(key, failure === "cancelled" || isStopped(key) ? { status: "stopped" } : { status: "failed", error: failure });
  }
  await Promise.all([loadThread(), announceChange()]);
  const isInSight = threadId === state.place.threadId && middlePane() === "conversation";
  if (result && isInSight && !oneColumn.matches) showProof(result.turn);
  return failure === "too_large" || result?.reason === "invalid_input";
}

/**
 * Ask a question as it was first asked: with its options, and after the same turns, which a follow-up leans on.
 * If the thread has gone on since, that takes a copy of it.
 */
export const askAgain = request("ask again", async (threadId, { question, after, options, key }) => {
  const chosen = options ?? (await choicesOf(threadId, after + 1));
  if (threadId !== state.place.threadId) return;
  if (after < (state.thread?.turns ?? 0)) {
    await (after ? openCopy(threadId, after) : openThread(null));
    forget(key);
    toast("This is asked again in a new thread. The original is unchanged.");
  }
  ask(question, chosen);
});

async function choicesOf(threadId, turn) {
  const steps = await call("GET", withQuery(`${threadPath(threadId)}/replay`, { turn })).catch((error) => {
    if (error.code !== "not_found") throw error;
  });
  return steps?.[0]?.choices;
}

/** Where there is room, an answer's first source opens beside it. */
function showProof(turn) {
  const first = state.thread?.transcript.find((each) => each.turn === turn)?.references.find(({ number }) => number);
  const browsing = state.place.source && !state.place.source.citation;
  if (!first && browsing) return;
  const source = first ? sourcePlace(first.citation.source, first.citation, turn) : null;
  setPlace({ source, turn: source || (state.stepsOpen && state.place.turn) ? turn : null }, { replace: true });
  loadDocument();
  loadSteps();
}

const sendCancel = request("cancel", (threadId) => call("POST", `${threadPath(threadId)}/cancel`));

/** The page stops waiting at once, since a server that is slow to answer may be why. */
export function cancel() {
  for (const { key } of askedHere().filter(isUnderWay)) changeAsked(key, { status: "stopped" });
  byId("question").focus();
  cancelling = sendCancel(state.place.threadId);
}
