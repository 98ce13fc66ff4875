// The middle pane while a grid is open: its controls, its table, and the cell that was clicked.

import { openSource } from "./actions.js";
import { button, byId, byKey, counted, draw, element, fileName, say } from "./dom.js";
import { arranged } from "./grid-order.js";
import { arrange, chooseCell, leaveCell, markCell, removeColumn } from "./gridding.js";
import { state } from "./state.js";
import { STANDINGS, forReaders, warningText } from "./wording.js";

const ROWS_A_PAGE = 100;

export function drawGrid() {
  const { grid, grids, place } = state;
  if (!place.inGrid) return;
  const { record } = grid;
  const listed = [["", "New grid"], ...grids.map(({ grid_id: id, labels }) => [id, labels.join(" · ")])];
  draw(byId("grid-list"), ...listed.map((entry) => [entry, ([value, name]) => element("option", { value }, name)]));
  byId("grid-list").value = place.gridId ?? "";
  byId("grid-welcome").hidden = Boolean(place.gridId);
  for (const id of ["grid-tools", "grid-frame", "grid-downloads"]) byId(id).hidden = !record;
  byId("delete-grid").hidden = !place.gridId;
  say("grid-error", grid.error);
  say("grid-warnings", record?.warnings.map(warningText).filter(Boolean).join(" "));
  drawScope(record);
  drawProgress(grid);
  if (record) drawTable(grid);
  drawChosen(grid);
}

function drawScope(record) {
  const files = record?.files ?? state.files;
  say("grid-scope", files.length ? `Rows: ${files.map(fileName).join(", ")}` : "Rows: every document");
  byId("use-ticked").hidden = !record || String([...files].sort()) === String([...state.files].sort());
  byId("use-ticked").textContent = state.files.length ? "Use the ticked documents" : "Use every document";
}

function drawProgress({ record, running, done, total }) {
  const cells = record?.rows.flatMap((row) => row.cells) ?? [];
  const count = (...standings) => cells.filter((cell) => standings.includes(cell?.standing)).length;
  const missing = cells.filter((cell) => !cell || (cell.status === "refused" && cell.standing === "failed")).length;
  const counts = [
    [count("sure", "confirmed", "corrected"), "answered"],
    [count("doubtful", "wrong"), "to check"],
    [count("silent"), "not found"],
  ].filter(([number]) => number);
  const summary = [counted(record?.rows.length ?? 0, "document"), ...counts.map((pair) => pair.join(" "))].join(" · ");
  const working = total ? `Asked ${done} of ${total}…` : "Asking…";
  say("grid-summary", running ? working : record && summary);
  byId("grid-progress").hidden = byId("stop-grid").hidden = !running;
  if (total) Object.assign(byId("grid-progress"), { max: total, value: done });
  else byId("grid-progress").removeAttribute("value");
  say("fill-grid", !running && missing && `Fill ${counted(missing, "empty cell")}`);
}

function drawTable(grid) {
  const { record, sort, pages, chosen } = grid;
  const headings = [["Document"], ...record.labels.map((label, at) => [label, record.questions[at]])];
  draw(byId("grid-head"), ...headings.map((names, at) => [[names, at, sort], () => heading(at - 1, sort, ...names)]));
  const rows = arranged(grid);
  const shown = rows.slice(0, pages * ROWS_A_PAGE);
  // A row is told from its last drawing by a little of each cell, since whole records are slow to compare.
  const looks = ({ source, problem, cells }) => [source, problem, cells.map((cell) => [cell?.text, cell?.standing])];
  draw(byId("grid-rows"), ...shown.map((row) => [[looks(row), record.questions], () => tableRow(row, record.questions)]));
  byId("more-rows").hidden = rows.length === shown.length;
  say("no-rows", !rows.length && "No row fits the filter.");
  for (const [id, value] of Object.entries({ "grid-filter": grid.words, "grid-kind": grid.kind })) {
    if (byId(id).value !== value) byId(id).value = value;
  }
  byId("grid-rows").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (chosen) byKey(cellKey(chosen))?.setAttribute("aria-current", true);
}

function heading(at, sort, label, question) {
  const isSorted = sort?.at === at;
  const order = sort?.falling ? "descending" : "ascending";
  const click = () => arrange({ sort: { at, falling: isSorted && !sort.falling } });
  const remove = { class: "remove", "aria-label": `Remove the column ${label}`, click: () => removeColumn(at) };
  return element(
    "th",
    { scope: "col", "aria-sort": isSorted ? order : null },
    element(
      "div",
      {},
      button(`sort ${at}`, { class: "sort", dir: "auto", title: question ?? null, click }, label),
      question && button(`remove ${at}`, remove, "×"),
    ),
  );
}

const cellKey = ({ source, question }) => `cell ${JSON.stringify([source, question])}`;

function cellAt({ source, question }) {
  const { record } = state.grid;
  return record?.rows.find((row) => row.source === source)?.cells[record.questions.indexOf(question)];
}

const evidenceOf = ({ citations, nearest }) => [...citations.filter(({ header }) => !header), ...nearest.slice(0, 1)];

const guessOf = ({ standing, nearest }) => standing === "silent" && nearest.find(({ guess }) => guess);

function tableRow({ source, problem, cells }, questions) {
  const name = element("th", { scope: "row", dir: "auto" }, source);
  if (problem) {
    const why = `Not read. ${forReaders(problem)}`;
    return element("tr", {}, name, element("td", { class: "unread muted", colspan: cells.length }, why));
  }
  return element("tr", {}, name, cells.map((cell, at) => tableCell(cell, { source, question: questions[at] })));
}

function tableCell(cell, where) {
  if (!cell) return element("td", { class: "pending muted" }, element("span", { role: "img", "aria-label": "Not asked yet" }, "…"));
  const click = () => chooseCell(where.source, where.question, evidenceOf(cellAt(where))[0] ?? null);
  const standing = !["sure", "silent", "failed"].includes(cell.standing) && STANDINGS[cell.standing];
  const remark = guessOf(cell) ? "Worth a look" : standing;
  const text = element("span", { class: "text" }, cell.standing === "failed" ? STANDINGS.failed : cell.text);
  return element(
    "td",
    { "data-standing": cell.standing },
    button(cellKey(where), { dir: "auto", click }, text, remark && element("small", {}, remark)),
  );
}

function drawChosen({ chosen }) {
  const cell = chosen && cellAt(chosen);
  byId("cell").hidden = !cell;
  draw(byId("cell"), cell && [[chosen, cell.answer, cell.mark], () => cellCard(chosen, cell)]);
}

function cellCard(where, cell) {
  const { source, question } = where;
  const close = () => {
    leaveCell();
    byKey(cellKey(where))?.focus();
  };
  const was = cell.outdated_mark && (cell.outdated_mark.correction || cell.outdated_mark.verdict);
  const notes = [...cell.warnings.map(warningText), was && `The answer has changed since it was marked as “${was}”.`];
  const silence = cell.standing === "failed" ? forReaders(cell.answer) : "No answer was found in this document.";
  return element(
    "div",
    {},
    element(
      "header",
      {},
      element("h3", { dir: "auto" }, question),
      button("close cell", { "aria-label": "Close the cell", click: close }, "×"),
    ),
    element("p", { class: "answer", dir: "auto" }, cell.status === "answered" ? cell.answer.replace(/ \[\d+\]$/gm, "") : silence),
    guessOf(cell) && element("p", { class: "answer", dir: "auto" }, `A guess: ${guessOf(cell).preview}`),
    notes.filter(Boolean).map((note) => element("p", { class: "warning" }, note)),
    element("p", {}, evidenceOf(cell).map((citation, at) => placeLink(cell, citation, at))),
    markForm(source, question, cell.mark),
  );
}

function placeLink({ status }, citation, at) {
  const { source, lines, page, heading: under } = citation;
  const where = (lines && `line ${lines[0]}`) || (page && `page ${page}`) || under;
  const place = `${status === "answered" ? "" : "Nearest: "}${[source, where].filter(Boolean).join(", ")}`;
  return button(`cell source ${at}`, { class: "link", click: () => openSource(source, citation) }, place);
}

function markForm(source, question, mark) {
  const verdict = (label, chosen) => {
    const pressed = mark?.verdict === chosen;
    const click = () => markCell(source, question, pressed ? null : { verdict: chosen });
    return button(`cell ${chosen}`, { class: chosen, "aria-pressed": pressed, click }, label);
  };
  const correction = element("input", {
    type: "text",
    value: mark?.correction ?? "",
    maxlength: 2000,
    placeholder: "What it should say",
    "aria-label": "Correction",
    "data-key": "correction",
    dir: "auto",
  });
  const submit = (event) => {
    event.preventDefault();
    const words = correction.value.trim();
    markCell(source, question, words ? { verdict: "wrong", correction: words } : null);
  };
  const send = element("button", { class: "outlined", "data-key": "correct" }, "Correct it");
  return element("form", { submit }, verdict("Right", "right"), verdict("Wrong", "wrong"), correction, send);
}
