// What the user can do. Each action changes the state, and calls the server where it must.

import { ApiError, call, fetchFile, threadPath } from "./api.js";
import { surroundingsOf } from "./cited.js";
import { byId, byKey, element } from "./dom.js";
import { loadDocument, loadPlace, loadSteps, loadThread, loadThreads } from "./loading.js";
import { middlePane, setPlace, state, threadPlace, update } from "./state.js";

const REPLAY_PACE = 450; // milliseconds a node
const TOAST_TIME = 5000;

export const otherTabs = new BroadcastChannel("quoth");
export const oneColumn = matchMedia("(max-width: 1020px)");

/**
 * An action that calls the server, and shows a failure. Its calls run one after another, so that the last one stands.
 * Only a repeat of the last, as from a double click, is ignored while that is under way.
 */
export function request(name, act) {
  let done = Promise.resolve();
  return (...given) => {
    const signature = JSON.stringify(given);
    const waiting = () => state.busy[name] ?? [];
    if (waiting().at(-1) === signature) return done;
    update({ busy: { ...state.busy, [name]: [...waiting(), signature] }, problem: "" });
    const run = () => act(...given).catch(showFailure);
    const leave = () => update({ busy: { ...state.busy, [name]: waiting().slice(1) } });
    return (done = done.then(run, run).finally(leave));
  };
}

function showFailure(error) {
  if (!(error instanceof ApiError)) throw error;
  update(error.code === "unreachable" ? { unreachable: true } : { problem: error.message });
  toast("That did not go through.");
}

let toastTimer;

export function toast(text) {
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

export async function openCopy(threadId, turn) {
  const fork = await call("POST", `${threadPath(threadId)}/fork`, { turn });
  await Promise.all([openThread(fork.thread_id), announceChange()]);
  toast("This is a copy. The original thread is unchanged.");
}

export const forkThread = request("fork", openCopy);

export const deleteThread = request("delete", async (threadId) => {
  const warning = await call("DELETE", threadPath(threadId)).catch((error) => {
    if (error.code !== "not_found") throw error;
  });
  update({ asked: state.asked.filter((asked) => asked.threadId !== threadId), problem: warning?.message ?? "" });
  if (threadId === state.place.threadId) setPlace({ ...threadPlace(null), view: state.place.view }, { replace: true });
  await Promise.all([announceChange(), loadPlace()]);
  byId("new-thread").focus();
});

export const exportThread = request("export thread", async () => {
  const { threadId } = state.place;
  save(await fetchFile(`${threadPath(threadId)}/export?format=markdown`), `quoth-${threadId}.md`);
});

export const exportMarks = request("export marks", async () => {
  const cases = await fetchFile("marks");
  if (cases.size) save(cases, "quoth-marks.jsonl");
  else toast("Nothing is marked yet. Mark an answer right or wrong first.");
});

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Replies

export const mark = request("mark", async (threadId, turn, chosen) => {
  const path = `${threadPath(threadId)}/marks/${turn}`;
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

// The library

export function chooseFile(path, chosen) {
  const others = state.files.filter((other) => other !== path && !other.startsWith(`${path}/`));
  update({ files: chosen ? [...others, path] : others });
}

export function clearChosen(focusId) {
  update({ files: [] });
  byId(focusId).focus();
}

// The source pane

let opener = null;

function openPane(changes) {
  if (!byId("proof").contains(document.activeElement)) opener = document.activeElement.dataset.key;
  setPlace({ ...changes, view: "proof" });
}

export const sourcePlace = (name, citation, turn) => ({ name, citation, ...surroundingsOf(citation, turn) });

export function openSource(name, citation = null, turn = null) {
  openPane({ source: sourcePlace(name, citation, turn), turn });
  byId("document").focus();
  return Promise.all([loadDocument(), loadSteps()]);
}

export function turnTo(partOrPage) {
  setPlace({ source: { ...state.place.source, part: null, page: null, ...partOrPage } }, { replace: true });
  return loadDocument();
}

export function closePane() {
  const fromLibrary = oneColumn.matches && opener?.startsWith("document ");
  const worksElsewhere = document.activeElement !== document.body && !byId("proof").contains(document.activeElement);
  setPlace({ source: null, turn: null, view: fromLibrary ? "side" : "conversation" });
  loadDocument();
  if (!worksElsewhere) focusOpener();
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
