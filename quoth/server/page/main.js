// Joins the fixed controls to the actions and the state to the views, and keeps the state current.

import { clearChosen, closePane, exportMarks, exportThread, focusOpener, oneColumn, openThread, otherTabs } from "./actions.js";
import { isAlive } from "./api.js";
import { ask } from "./asking.js";
import { drawCheck } from "./check.js";
import { checkFile, checkText, editText, saveReport, stopCheck, writeText } from "./checking.js";
import { drawConversation } from "./conversation.js";
import { byId, say } from "./dom.js";
import { keepDrafts, setDraft } from "./drafts.js";
import { drawGrid } from "./grid.js";
import * as gridding from "./gridding.js";
import { drawLibrary } from "./library.js";
import { catchUp, loadLibrary, loadPlace, loadSteps, loadThread, loadThreads } from "./loading.js";
import { drawSource } from "./source.js";
import { askedHere, enter, isAnswering, middlePane, onUpdate, setPlace, state, update } from "./state.js";
import { drawSteps } from "./steps.js";
import { drawThreads } from "./threads.js";
import { ERRORS, overlongText } from "./wording.js";

const EAGER_POLL = 1500; // milliseconds, while something is awaited
const IDLE_POLL = 8000;
const PULSE = 3000;
const BOXES = { conversation: "question", check: "check-text", grid: "grid-question" }; // where one types, in each middle pane

function drawFrame({ place, side, problem, unreachable, toast, thread }) {
  const paneOpen = Boolean(place.source || place.turn);
  const view = place.view === "proof" && !paneOpen ? "conversation" : place.view;
  Object.assign(document.body.dataset, { view, side });
  document.title = thread?.title ? `${thread.title} · quoth` : "quoth";
  byId("proof").hidden = !paneOpen;
  const middle = middlePane();
  for (const pane of Object.keys(BOXES)) byId(pane).hidden = pane !== middle;
  const inOneColumn = { side, conversation: middle }[view];
  const current = oneColumn.matches ? [inOneColumn] : [side, middle];
  for (const tab of byId("views").children) tab.setAttribute("aria-current", current.includes(tab.dataset.view));
  say("problem", unreachable ? ERRORS.unreachable : problem);
  byId("toast").textContent = toast;
}

function showView(name) {
  if (name in BOXES) {
    const leaves = name !== middlePane();
    const place = { checking: name === "check", inGrid: name === "grid", view: "conversation" };
    if (leaves || oneColumn.matches) setPlace({ ...place, ...(leaves && { source: null, turn: null }) });
    if (leaves) byId(BOXES[name]).focus();
    if (leaves && place.inGrid) loadPlace();
    return;
  }
  update({ side: name });
  if (oneColumn.matches) setPlace({ view: "side" });
  if (name === "library") loadLibrary();
}

/** Only a file is taken. Text that is dragged into the box is the browser's to insert. */
function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  byId("check").classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") checkFile(event.dataTransfer.files[0]);
}

/** A question that is too long stays in the box, and one that the server turns down comes back to it. */
async function submit(event) {
  event.preventDefault();
  const question = byId("question").value.trim();
  if (!question || isAnswering()) return;
  const [length, most] = [Array.from(question).length, state.corpus?.question_chars];
  if (length > most) return update({ overlong: overlongText(length, most) });
  setDraft("question", "");
  if ((await ask(question)) && !byId("question").value) setDraft("question", question);
}

/** A question that is turned down stays in the box. */
async function submitColumns(event) {
  event.preventDefault();
  const [box, typed] = [byId("grid-question"), byId("grid-question").value];
  if ((await gridding.addColumns(typed)) && box.value === typed) setDraft(box.id, "");
}

/** A link that was followed would change the address, which names the thread. */
function skipToWork(event) {
  event.preventDefault();
  showView(middlePane());
  const box = byId(BOXES[middlePane()]);
  (box.checkVisibility() ? box : byId("check-bar").querySelector("button:not([hidden])")).focus();
}

function showLibrary() {
  showView("library");
  byId("document-filter").focus();
}

function chooseOption({ target: { id, value } }) {
  const { [id]: _, ...others } = state.options;
  update({ options: value ? { ...others, [id]: value } : others });
}

function listThreads(changes) {
  update({ threads: { ...state.threads, ...changes } });
  loadThreads();
}

function onKey(event) {
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && !event.isComposing && byId("proof").checkVisibility()) {
    event.preventDefault(); // a search box keeps its words
    closePane();
  }
  if (event.key === "/" && !event.target.matches("textarea, input[type=search], input[type=text], select")) {
    event.preventDefault();
    showView("conversation");
    byId("question").focus();
  }
}

function goBackOrForward() {
  const inPane = byId("proof").contains(document.activeElement);
  enter();
  if (inPane && !byId("proof").checkVisibility()) focusOpener();
  loadPlace();
}

async function poll() {
  if (!document.hidden) await Promise.all([catchUp(), loadLibrary()]);
  const awaited = askedHere().some(({ status }) => status === "awaited") || state.thread?.running;
  setTimeout(poll, awaited || state.unreachable || state.library?.indexing ? EAGER_POLL : IDLE_POLL);
}

/** A frozen server takes requests and answers none, so nothing else would fail. */
async function watchServer() {
  if (!document.hidden && !(await isAlive())) update({ unreachable: true });
  setTimeout(watchServer, PULSE);
}

for (const view of [drawFrame, drawThreads, drawLibrary, drawConversation, drawCheck, drawGrid, drawSteps, drawSource]) {
  onUpdate(view);
}
for (const tab of byId("views").children) tab.onclick = () => showView(tab.dataset.view);
byId("skip").onclick = skipToWork;
byId("browse").onclick = byId("choose-rows").onclick = showLibrary;
byId("new-thread").onclick = () => openThread(null);
byId("thread-search").oninput = ({ target }) => listThreads({ query: target.value, pages: 1 });
byId("more-threads").onclick = () => listThreads({ pages: state.threads.pages + 1 });
byId("export-marks").onclick = exportMarks;
byId("export-thread").onclick = exportThread;
byId("document-filter").oninput = ({ target }) => update({ filter: { words: target.value, pages: 1 }, folders: new Map() });
byId("clear-ticked").onclick = () => clearChosen("document-filter");
byId("clear-scope").onclick = () => clearChosen("question");
byId("more-skipped").onclick = () => update({ filter: { ...state.filter, pages: state.filter.pages + 1 } });
for (const box of ["question", "grid-question"]) keepDrafts(box);
byId("ask").onsubmit = submit;
byId("question").oninput = () => state.overlong && update({ overlong: "" });
byId("question").onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
};
byId("length").onchange = byId("strictness").onchange = chooseOption;
byId("check-form").onsubmit = (event) => {
  event.preventDefault();
  checkText();
};
byId("check-text").oninput = ({ target }) => writeText(target.value);
byId("check-text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) checkText();
};
for (const type of ["dragover", "dragleave", "drop"]) byId("check").addEventListener(type, onDrag);
byId("choose-file").onclick = () => byId("check-file").click();
byId("check-file").onchange = ({ target }) => checkFile(target.files[0]).then(() => (target.value = ""));
byId("stop-check").onclick = stopCheck;
byId("edit-text").onclick = editText;
byId("save-report").onclick = saveReport;
byId("grid-list").onchange = ({ target }) => gridding.openGrid(target.value || null);
byId("grid-form").onsubmit = submitColumns;
byId("grid-question").onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submitColumns(event);
};
byId("use-ticked").onclick = gridding.useTicked;
byId("stop-grid").onclick = gridding.stopGrid;
byId("fill-grid").onclick = gridding.fillMissing;
byId("grid-filter").oninput = ({ target }) => gridding.arrange({ words: target.value });
byId("grid-kind").onchange = ({ target }) => gridding.arrange({ kind: target.value });
byId("more-rows").onclick = gridding.showMoreRows;
byId("delete-grid").onclick = gridding.confirmDeletingGrid;
for (const format of byId("grid-downloads").querySelectorAll("button")) format.onclick = () => gridding.downloadGrid(format.value);
byId("plain").onclick = () => update({ plain: !state.plain });
byId("zoom").onclick = () => update({ zoomed: !state.zoomed });
byId("close-pane").onclick = closePane;
byId("steps-summary").onclick = (event) => {
  event.preventDefault();
  update({ stepsOpen: !state.stepsOpen });
  loadSteps();
};
addEventListener("keydown", onKey);
addEventListener("popstate", goBackOrForward);
document.addEventListener("visibilitychange", () => document.hidden || Promise.all([catchUp(), loadLibrary()]));
otherTabs.onmessage = () => Promise.all([loadThreads(), loadThread()]);
oneColumn.onchange = () => update();

update();
loadPlace().then(poll);
watchServer();
