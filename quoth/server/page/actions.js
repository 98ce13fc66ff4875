// What the user can do. Each action changes the state, and calls the server where it must.

import { ApiError, call, fetchFile, stream, threadPath } from "./api.js";
import { byId, byKey, element } from "./dom.js";
import { loadDocument, loadPlace, loadSteps, loadThread, loadThreads } from "./loading.js";
import { askedHere, isAnswering, isUnderWay, middlePane, setPlace, state, threadPlace, update } from "./state.js";

const REPLAY_PACE = 450; // milliseconds a node
const TOAST_TIME = 5000;

export const otherTabs = new BroadcastChannel("quoth");
export const oneColumn = matchMedia("(max-width: 1020px)");

/** An action that calls the server: a second click is ignored while it runs, and a failure is shown. */
export function request(name, act) {
  return async (...given) => {
    if (state.busy.includes(name)) return;
    update({ busy: [...state.busy, name], problem: "" });
    try {
      await act(...given);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      update(error.code === "unreachable" ? { unreachable: true } : { problem: error.message });
      toast("That did not go through.");
    } finally {
      update({ busy: state.busy.filter((other) => other !== name) });
    }
  };
}

let toastTimer;

function toast(text) {
  update({ toast: text });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => update({ toast: "" }), TOAST_TIME);
}

export function announceChange() {
  otherTabs.postMessage("changed");
  return loadThreads();
}

// Threads

export function openThread(threadId, how) {
  update({ problem: "" });
  setPlace(threadPlace(threadId), how);
  byId(oneColumn.matches && threadId ? "scroller" : "question").focus();
  return loadPlace();
}

export const forkThread = request("fork", async (turn) => {
  const fork = await call("POST", `${threadPath(state.place.threadId)}/fork`, { turn });
  await Promise.all([openThread(fork.thread_id), announceChange()]);
  toast("This is a copy. The original thread is unchanged.");
});

export const deleteThread = request("delete", async (threadId) => {
  const warning = await call("DELETE", threadPath(threadId)).catch((error) => {
    if (error.code !== "not_found") throw error;
  });
  update({ asked: state.asked.filter((asked) => asked.threadId !== threadId), problem: warning?.message ?? "" });
  if (threadId === state.place.threadId) setPlace({ ...threadPlace(null), view: state.place.view }, { replace: true });
  await Promise.all([announceChange(), loadPlace()]);
  byId("new-thread").focus();
});

export const exportThread = request("export", async () => {
  const { threadId } = state.place;
  save(await fetchFile(`${threadPath(threadId)}/export?format=markdown`), `quoth-${threadId}.md`);
});

export const exportMarks = request("export", async () => {
  const cases = await fetchFile("marks");
  if (cases.size) save(cases, "quoth-marks.jsonl");
  else toast("Nothing is marked yet. Mark an answer right or wrong first.");
});

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Questions

const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(6)), (n) => n.toString(16).padStart(2, "0")).join("");

function changeAsked(key, changes) {
  update({ asked: state.asked.map((asked) => (asked.key === key ? { ...asked, ...changes } : asked)) });
}

const forget = (key) => update({ asked: state.asked.filter((asked) => asked.key !== key) });

export function dismiss(key) {
  forget(key);
  byId("question").focus();
}

export async function ask(question) {
  if (isAnswering()) return;
  // The thread is named here and not by the server, so that a reload finds it before its first answer.
  const deleted = state.missing && !askedHere().length;
  const threadId = (!deleted && state.place.threadId) || randomId();
  const [key, after] = [randomId(), state.thread?.turns ?? 0];
  const isReplaced = (asked) => asked.status === "stopped" || asked.question === question;
  const others = state.asked.filter((asked) => asked.threadId !== threadId || !isReplaced(asked));
  const asked = { key, threadId, question, after, at: Date.now(), status: "running", events: [] };
  update({ asked: [...others, asked], problem: "" });
  setPlace({ threadId, checking: false, inGrid: false, view: "conversation" }, { replace: threadId === state.place.threadId });
  byId("question").focus();
  const options = { ...state.options, ...(state.files.length && { files: state.files }) };
  let [events, result] = [[], null];
  try {
    result = await stream("ask", { question, thread_id: threadId, options }, (event) => {
      changeAsked(key, { events: (events = [...events, event]) });
      if (events.length === 1) announceChange();
    });
    if (threadId === state.place.threadId) changeAsked(key, { status: "awaited", turn: result.turn });
    else forget(key);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const stopped = error.code === "cancelled" || state.asked.find((asked) => asked.key === key)?.status === "stopped";
    changeAsked(key, stopped ? { status: "stopped" } : { status: "failed", error: error.code });
  }
  await Promise.all([loadThread(), announceChange()]);
  const isInSight = threadId === state.place.threadId && middlePane() === "conversation";
  if (result && isInSight && !oneColumn.matches) showProof(result.turn);
}

/** Where there is room, an answer's first source opens beside it. */
function showProof(turn) {
  const first = state.thread?.transcript.find((each) => each.turn === turn)?.references.find(({ number }) => number);
  const browsing = state.place.source && !state.place.source.citation;
  if (!first && browsing) return;
  const source = first ? { name: first.citation.source, citation: first.citation } : null;
  setPlace({ source, turn: source || (state.stepsOpen && state.place.turn) ? turn : null }, { replace: true });
  loadDocument();
  loadSteps();
}

export const cancel = request("cancel", async () => {
  const running = askedHere().filter(isUnderWay);
  await call("POST", `${threadPath(state.place.threadId)}/cancel`);
  for (const { key } of running) changeAsked(key, { status: "stopped" });
  byId("question").focus();
});

export const mark = request("mark", async (turn, chosen) => {
  const path = `${threadPath(state.place.threadId)}/marks/${turn}`;
  await (chosen ? call("PUT", path, chosen) : call("DELETE", path));
  otherTabs.postMessage("changed");
  await loadThread();
});

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied, with its sources.");
  } catch {
    toast("This browser does not let the page copy. Select the text instead.");
  }
}

export function chooseFile(path, chosen) {
  const others = state.files.filter((other) => other !== path && !other.startsWith(`${path}/`));
  update({ files: chosen ? [...others, path] : others });
}

// The source pane

let opener = null;

function openPane(changes) {
  if (!byId("proof").contains(document.activeElement)) opener = document.activeElement.dataset.key;
  setPlace({ ...changes, view: "proof" });
}

export function openSource(name, citation = null, turn = null) {
  openPane({ source: { name, citation }, turn });
  byId("document").focus();
  return Promise.all([loadDocument(), loadSteps()]);
}

export function turnTo(partOrPage) {
  setPlace({ source: { ...state.place.source, part: null, page: null, ...partOrPage } }, { replace: true });
  return loadDocument();
}

export function closePane() {
  const fromLibrary = oneColumn.matches && opener?.startsWith("document ");
  setPlace({ source: null, turn: null, view: fromLibrary ? "side" : "conversation" });
  loadDocument();
  focusOpener();
}

const FIRST_CONTROLS = { conversation: "question", check: "edit-text", grid: "grid-question" };

export const focusOpener = () => ((opener && byKey(opener)) || byId(FIRST_CONTROLS[middlePane()])).focus();

/** Show a turn's steps, lighting its nodes one at a time if it has finished. */
export async function showSteps(turn) {
  update({ stepsOpen: true });
  openPane({ turn, ...(turn !== state.place.turn && { source: null }) });
  byId("steps-summary").focus();
  await Promise.all([loadDocument(), loadSteps()]);
  if (state.steps?.turn !== turn || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  let steps = state.steps;
  for (let shown = 1; shown <= steps.list.length + 1 && state.steps === steps; shown++) {
    update({ steps: (steps = { ...steps, shown }) });
    await new Promise((resolve) => setTimeout(resolve, REPLAY_PACE));
  }
}
