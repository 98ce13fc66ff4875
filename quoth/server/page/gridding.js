// What the user can do with a grid.

import { oneColumn, openSource, request, save } from "./actions.js";
import { ApiError, call, fetchFile, gridPath, stream, withQuery } from "./api.js";
import { confirm } from "./confirm.js";
import { byId } from "./dom.js";
import { loadGrid, loadGrids, loadPlace } from "./loading.js";
import { gridPlace, setPlace, state, update } from "./state.js";
import { inputError } from "./wording.js";

let running = null;

const change = (changes) => update({ grid: { ...state.grid, ...changes } });

export const arrange = (changes) => change({ pages: 1, ...changes });

export const showMoreRows = () => change({ pages: state.grid.pages + 1 });

export function openGrid(gridId) {
  setPlace(gridPlace(gridId));
  byId("grid-question").focus();
  return loadPlace();
}

const columnsOf = (record) => record?.questions.map((question, at) => ({ question, label: record.labels[at] })) ?? [];

/** Each line is a column. Returns whether the server took them. */
export function addColumns(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  const { record } = state.grid;
  if (!lines.length || (state.place.gridId && !record)) return false;
  return fill([...columnsOf(record), ...lines], record?.files ?? state.files);
}

export function removeColumn(at) {
  const { record } = state.grid;
  const left = columnsOf(record).filter((_, other) => other !== at);
  if (!left.length) return confirmDeletingGrid();
  const remove = () => {
    change({ sort: null, chosen: null });
    byId("grid-question").focus();
    fill(left, record.files);
  };
  if (!record.rows.some(({ cells }) => cells[at]?.mark)) return remove();
  confirm("Remove this column?", record.labels[at], remove);
}

export const fillMissing = () => fill(columnsOf(state.grid.record), state.grid.record.files);

export const useTicked = () => fill(columnsOf(state.grid.record), state.files);

export const stopGrid = () => running?.abort();

/** Save the grid with these columns and files, and take its cells as they come. Resolves once it is saved, or refused. */
function fill(questions, files) {
  running?.abort();
  const mine = (running = new AbortController());
  let { gridId } = state.place;
  const isInSight = () => running === mine && state.place.gridId === gridId;
  change({ running: true, done: 0, total: 0, error: "" });
  return new Promise((saved) => {
    const onEvent = (data, name) => {
      if (!isInSight()) return mine.abort(); // another grid has been opened
      if (name === "cell") return change({ record: withCell(data), done: data.done, total: data.total });
      gridId = data.grid_id;
      setPlace({ gridId }, { replace: true });
      change({ record: data, running: true });
      loadGrids();
      saved(true);
    };
    const [method, path] = gridId ? ["PUT", gridPath(gridId)] : ["POST", "grids"];
    stream(path, { questions, options: { files }, traces: false }, onEvent, mine.signal, method)
      .then((record) => isInSight() && change({ record }))
      .catch((error) => {
        if (!(error instanceof ApiError)) throw error;
        if (isInSight() && !mine.signal.aborted) change({ error: inputError(error) });
      })
      .finally(() => {
        saved(false);
        if (running !== mine) return;
        running = null;
        if (document.activeElement === byId("stop-grid")) byId("grid-question").focus();
        change({ running: false });
      });
  });
}

function withCell({ source, question, cell }) {
  const { record } = state.grid;
  const put = (row) => ({ ...row, cells: row.cells.map((old, at) => (record.questions[at] === question ? cell : old)) });
  return { ...record, rows: record.rows.map((row) => (row.source === source ? put(row) : row)) };
}

/** Where there is room, its quote opens in the document beside it. */
export function chooseCell(source, question, citation) {
  change({ chosen: { source, question } });
  if (!oneColumn.matches) openSource(source, citation);
  byId("cell").focus({ preventScroll: true });
}

export const leaveCell = () => change({ chosen: null });

const sendMark = request("mark cell", async (gridId, body) => {
  const cell = await call("PUT", `${gridPath(gridId)}/marks`, body);
  if (gridId === state.grid.record?.grid_id) change({ record: withCell({ ...body, cell }) });
});

export const markCell = (source, question, mark) => sendMark(state.place.gridId, { source, question, mark });

export const downloadGrid = request("download grid", async (format) => {
  const { gridId } = state.place;
  save(await fetchFile(withQuery(`${gridPath(gridId)}/export`, { format })), `quoth-grid-${gridId}.${format}`);
});

const deleteGrid = request("delete grid", async () => {
  stopGrid();
  const warning = await call("DELETE", gridPath(state.place.gridId)).catch((error) => {
    if (error.code !== "not_found") throw error;
  });
  setPlace(gridPlace(null), { replace: true });
  update({ problem: warning?.message ?? "" });
  byId("grid-question").focus();
  await Promise.all([loadGrids(), loadGrid()]);
});

export const confirmDeletingGrid = () => confirm("Delete this grid?", state.grid.record?.labels.join(" · "), deleteGrid);
