// Bringing the state in line with the server. Each loader may be called at any time, and as often as is wanted.

import { ApiError, call, fetchFile, gridPath, threadPath, withQuery } from "./api.js";
import { askedHere, state, update } from "./state.js";
import { inputError } from "./wording.js";

const THREADS_A_PAGE = 50;

/** Wrap a loader. It gets `stale()`, which turns true once it has been called again. A failure is shown, not thrown. */
function loader(load) {
  let [calls, latest, complaint] = [0, null, null];
  return function start() {
    const mine = ++calls;
    const stale = () => mine !== calls;
    const running = load(stale).then(
      () => {
        if (state.problem === complaint) update({ problem: "" });
        complaint = null;
      },
      (error) => {
        if (!(error instanceof ApiError)) throw error;
        if (stale()) return;
        update(error.code === "unreachable" ? { unreachable: true } : { problem: (complaint = error.message) });
      },
    );
    return (latest = running.then(() => stale() && latest)); // a caller always waits for the newest reply
  };
}

export const loadCorpus = loader(async () => update({ corpus: await call("GET", "corpus?limit=1") }));

export const loadLibrary = loader(async (stale) => {
  const library = await call("GET", "library");
  if (stale()) return;
  const changed = library.version !== state.library?.version;
  const hadOne = Boolean(state.library);
  const exists = (chosen) => library.documents.some((path) => path === chosen || path.startsWith(`${chosen}/`));
  update({ library, ...(changed && { suggestions: [] }) });
  if (library.documents.length && !state.files.every(exists)) update({ files: state.files.filter(exists) });
  if (changed && hadOne) loadDocument(); // an open quote may no longer be true
  if (changed && hadOne) loadGrid(); // nor a cell
  if (changed) loadSuggestions();
});

export const loadSuggestions = loader(async (stale) => {
  if (state.place.threadId || state.suggestions.length || !state.library) return;
  const suggestions = await call("GET", "suggestions").catch(() => []);
  if (!stale()) update({ suggestions });
});

export const loadThreads = loader(async (stale) => {
  const { query, pages } = state.threads;
  const limit = pages * THREADS_A_PAGE;
  const list = await call("GET", withQuery("threads", { query, limit: limit + 1 }));
  if (stale()) return;
  const threads = { ...state.threads, list: list.slice(0, limit), more: list.length > limit, loaded: true };
  update({ threads, unreachable: false });
});

export const loadThread = loader(async (stale) => {
  const { threadId } = state.place;
  if (!threadId) return;
  const thread = await call("GET", threadPath(threadId)).catch((error) => {
    if (error.code !== "not_found") throw error;
  });
  if (stale() || threadId !== state.place.threadId) return;
  const asked = state.asked.flatMap((each) => (each.threadId === threadId ? settled(each, thread) : each));
  update({ thread: thread ?? null, missing: !thread, asked, unreachable: false });
});

/** What the thread says of a question from this tab: it is answered, and so no longer ours to show, or it was lost. */
function settled(asked, thread) {
  const later = thread?.transcript.filter(({ turn }) => turn > asked.after) ?? [];
  // A secret is taken out of a question before it is stored, so the words may differ.
  const isIt = ({ turn, question }) =>
    turn === asked.turn || question === asked.question || /\[redacted|^\[a blocked/.test(question);
  if (later.some(isIt)) return [];
  // Only its stream was cut, as by a reload.
  if (asked.status === "failed" && thread?.running && thread.open_question === asked.question) {
    return { ...asked, status: "awaited", error: null };
  }
  return asked.status === "awaited" && !thread?.running ? { ...asked, status: "interrupted" } : asked;
}

export const loadGrids = loader(async (stale) => {
  const grids = state.place.inGrid && (await call("GET", "grids"));
  if (grids && !stale()) update({ grids });
});

/** While its cells are coming, the stream is the newer word. */
export const loadGrid = loader(async (stale) => {
  const { gridId, inGrid } = state.place;
  if (!inGrid || !gridId || state.grid.running) return;
  const found = await call("GET", withQuery(gridPath(gridId), { traces: false })).then(
    (record) => ({ record, error: "" }),
    (error) => {
      if (!["not_found", "invalid_request"].includes(error.code)) throw error;
      return { record: null, error: inputError(error) };
    },
  );
  if (!stale() && gridId === state.place.gridId && !state.grid.running) update({ grid: { ...state.grid, ...found } });
});

export const loadDocument = loader(async (stale) => {
  const wanted = state.place.source;
  const show = (found) => {
    if (stale()) return found?.picture && URL.revokeObjectURL(found.picture);
    if (state.document?.picture) URL.revokeObjectURL(state.document.picture);
    update({ document: found && { wanted, ...found } });
  };
  if (!wanted) return show(null);
  if (wanted.citation?.kind === "tool") return show({});
  try {
    show(await fetchDocument(wanted));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    show({ error: { code: error.code, message: error.message } });
  }
});

async function fetchDocument({ name, citation, headers, part, page }) {
  const view = citation
    ? await call("POST", withQuery("source", { part, page }), { ...citation, headers })
    : await call("GET", withQuery("source", { source: name, part, page }));
  if (!view.pages) return { view };
  const number = Math.min(page ?? view.page ?? 1, view.pages);
  const png = await fetchFile(withQuery("source/page", { source: name, page: number })).catch(() => null);
  return { view, page: number, picture: png && URL.createObjectURL(png) };
}

export const loadSteps = loader(async (stale) => {
  const { threadId, turn } = state.place;
  const finished = state.thread?.transcript.some((each) => each.turn === turn);
  if (!state.stepsOpen || !finished || state.steps?.turn === turn) return;
  const list = await call("GET", withQuery(`${threadPath(threadId)}/replay`, { turn }));
  if (!stale() && threadId === state.place.threadId) update({ steps: { turn, list, shown: Infinity } });
});

/** Load all that the present place shows. */
export const loadPlace = () =>
  Promise.all([loadThread().then(loadSteps), loadDocument(), loadSuggestions(), loadGrids(), loadGrid()]);

/** Pick up what happened elsewhere: in another tab, on the command line, or while the server was away. */
export async function catchUp() {
  const wasUnreachable = state.unreachable;
  await loadThreads();
  if (state.unreachable) return;
  if (!state.corpus) loadCorpus();
  if (wasUnreachable) return Promise.all([loadPlace(), loadLibrary()]);
  const { thread, threads, place } = state;
  const listed = threads.list.find((summary) => summary.thread_id === place.threadId);
  const current = thread && listed?.updated_at === thread.updated_at && !thread.running;
  if (!current || askedHere().some(({ status }) => status === "awaited")) await loadThread().then(loadSteps);
}
