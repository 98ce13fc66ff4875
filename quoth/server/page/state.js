// Everything that the page knows. Actions change it through `update`, and views only read it.

const NOWHERE = { threadId: null, checking: false, inGrid: false, gridId: null, view: "conversation", source: null, turn: null };

const NO_GRID = { record: null, running: false, done: 0, total: 0, error: "", words: "", kind: "", sort: null, pages: 1, chosen: null };

const remembered = (storage, name, otherwise) => JSON.parse(storage.getItem(name)) ?? otherwise;

export const state = {
  // Where the user is. It is kept in the browser's history, so Back and a reload work.
  // `view` is the pane that a narrow screen shows, `turn` is whose source or steps are open.
  // `source` is {name, citation, part, page}, with the citation's surroundings.
  // While `checking`, the middle pane has a text to check in place of the conversation, and while `inGrid` a grid.
  place: placeInHistory(),

  // What the server last said.
  corpus: null,
  library: null,
  suggestions: [],
  threads: { list: [], more: false, query: "", pages: 1, loaded: false },
  thread: null, // the open one
  missing: false, // the open thread is not on the server
  document: null, // {wanted, view, picture, error}
  steps: null, // {turn, list, shown}
  grids: [],
  unreachable: false,

  // Questions of this tab that are in no transcript yet: {key, threadId, question, options, after, at, status, error, events}.
  // After a reload their streams are gone, so they are "awaited": only the thread can tell what became of them.
  asked: remembered(sessionStorage, "asked", []).map((asked) =>
    asked.status === "running" ? { ...asked, status: "awaited" } : asked,
  ),

  // The text of this tab, and its verdicts. `status` is "writing", "running", "stopped" or "done".
  check: { text: "", status: "writing", claims: [], total: 0, result: null, error: "", ...remembered(sessionStorage, "check", {}) },

  // The open grid: its record, how far its run has come, how its rows are arranged, and the cell that was clicked.
  grid: NO_GRID,

  // What the user chose.
  options: remembered(localStorage, "options", {}),
  files: remembered(sessionStorage, "files", []),
  side: "threads",
  filter: { words: "", pages: 1 }, // the pages are of the skipped files
  folders: new Map(), // by path, what the user did to each: {open, pages}
  plain: false,
  zoomed: false,
  stepsOpen: false,

  busy: {}, // by action, the calls that are under way or waiting
  overlong: "", // why the question in the box was not sent
  problem: "",
  toast: "",
};

const views = [];

export const onUpdate = (view) => views.push(view);

export function update(changes = {}) {
  Object.assign(state, changes);
  if (changes.asked) sessionStorage.setItem("asked", JSON.stringify(state.asked.map((a) => ({ ...a, events: [] }))));
  if (changes.files) sessionStorage.setItem("files", JSON.stringify(state.files));
  if (changes.check) keepCheck();
  if (changes.options) localStorage.setItem("options", JSON.stringify(state.options));
  for (const view of views) view(state);
}

/** A reload keeps the text, and the verdicts too if they are complete and there is room. */
function keepCheck() {
  const { text, status } = state.check;
  try {
    sessionStorage.setItem("check", JSON.stringify(status === "done" ? state.check : { text }));
  } catch {
    sessionStorage.removeItem("check");
  }
}

/** Move to another place. With `replace`, Back skips the one that is left. */
export function setPlace(changes, { replace = false } = {}) {
  const place = { ...state.place, ...changes };
  const same = JSON.stringify(place) === JSON.stringify(state.place);
  history[replace || same ? "replaceState" : "pushState"](place, "", place.inGrid ? gridAddress(place.gridId) : addressOf(place.threadId));
  enter(place);
}

/** Take up a place, dropping what belonged to another thread or grid. */
export function enter(place = placeInHistory()) {
  const left = place.threadId !== state.place.threadId && { thread: null, missing: false, steps: null };
  const leftGrid = place.gridId !== state.place.gridId && { grid: NO_GRID };
  update({ place, ...left, ...leftGrid });
}

export const threadPlace = (threadId) => ({ ...NOWHERE, threadId });

export const gridPlace = (gridId) => ({ ...NOWHERE, threadId: state.place.threadId, inGrid: true, gridId });

/** Which of the three jobs the middle pane shows. */
export function middlePane() {
  if (state.place.inGrid) return "grid";
  return state.place.checking ? "check" : "conversation";
}

const gridAddress = (gridId) => `#${new URLSearchParams({ grid: gridId ?? "" })}`;

export const addressOf = (threadId) => (threadId ? `#${new URLSearchParams({ thread: threadId })}` : "#");

export const askedHere = () => state.asked.filter((asked) => asked.threadId === state.place.threadId);

export const isUnderWay = (asked) => ["running", "awaited"].includes(asked.status);

export const isAnswering = () => askedHere().some(isUnderWay);

function placeInHistory() {
  const named = new URLSearchParams(location.hash.slice(1));
  const place = named.has("grid") ? { inGrid: true, gridId: named.get("grid") || null } : { threadId: named.get("thread") };
  const isRemembered = Object.entries(place).every(([name, value]) => history.state?.[name] === value);
  return { ...NOWHERE, ...(isRemembered ? history.state : place) };
}
