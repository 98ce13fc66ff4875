// The library: every document by folder, what was skipped, and how far indexing has come.

import { chooseFile, openSource } from "./actions.js";
import { button, byId, counted, draw, element, fileName, say } from "./dom.js";
import { rowsOf, treeOf } from "./folders.js";
import { state, update } from "./state.js";

const SKIPPED_A_PAGE = 200;
const MOST_CHOSEN = 100; // as many as a question takes
const TASKS = { "Embedding passages": "Indexing passages" };

let listed = {}; // sorting a large library at every update would be felt

export function drawLibrary() {
  const { library, corpus, filter } = state;
  if (!library) return;
  const named = [
    corpus?.name,
    counted(library.documents.length, "document"),
    corpus?.owner !== "local" && corpus?.owner,
  ];
  say("corpus", named.filter(Boolean).join(" · "));
  drawProgress(library.indexing);
  if (state.side !== "library") return;

  const words = filter.words.toLowerCase().split(/\s+/);
  const matches = (path) => words.every((word) => path.toLowerCase().includes(word));
  const key = JSON.stringify([library.version || library.documents, words]);
  if (listed.key !== key) listed = { key, tree: treeOf(library.documents.filter(matches)) };
  const rows = rowsOf(listed.tree, state.folders);
  draw(byId("documents"), ...rows.map((entry) => [entry, entryRow]));
  showChoices();
  say("no-documents", !rows.length && !library.indexing && "No document has that in its name.");

  const most = filter.pages * SKIPPED_A_PAGE;
  const gaps = Object.entries(library.partly_read).map(([path, notes]) => [path, `Read in part. ${notes.join(" ")}`]);
  const skipped = [...gaps, ...Object.entries(library.skipped)].filter(([path]) => matches(path));
  byId("skipped").hidden = !skipped.length;
  byId("skipped-summary").textContent = `Skipped or read in part (${skipped.length.toLocaleString("en")})`;
  draw(byId("skipped-list"), ...skipped.slice(0, most).map((entry) => [entry, skippedRow]));
  byId("more-skipped").hidden = skipped.length <= most;
}

function drawProgress(indexing) {
  byId("indexing").hidden = !indexing;
  if (!indexing) return;
  const { task, done, total } = indexing;
  const count = total ? `: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}` : "…";
  byId("indexing-task").textContent = (TASKS[task] ?? task) + count;
  if (total) byId("indexing-bar").value = done / total;
  else byId("indexing-bar").removeAttribute("value");
}

function entryRow(entry) {
  const row = element("li", { class: entry.kind }, ROWS[entry.kind](entry));
  row.style.setProperty("--depth", Math.min(entry.depth, 4));
  return row;
}

function changeFolder(path, changes) {
  update({ folders: new Map(state.folders).set(path, { ...state.folders.get(path), ...changes }) });
}

function tickBox(path) {
  const change = (event) => chooseFile(path, event.target.checked);
  return element("label", {}, element("input", { type: "checkbox", value: path, "aria-label": `Ask only ${path}`, change }));
}

const nameOf = (path) => element("span", { dir: "auto" }, fileName(path));

const ROWS = {
  file: ({ path }) => [tickBox(path), button(`document ${path}`, { title: path, click: () => openSource(path) }, nameOf(path))],
  folder: ({ path, count, open }) => {
    const label = `${fileName(path)}, ${counted(count, "document")}`;
    const click = () => changeFolder(path, { open: !open });
    const size = element("small", { class: "muted" }, count.toLocaleString("en"));
    return [tickBox(path), button(`folder ${path}`, { "aria-expanded": open, "aria-label": label, click }, nameOf(path), size)];
  },
  more: ({ path, count }) => {
    const click = () => changeFolder(path, { pages: (state.folders.get(path)?.pages ?? 1) + 1 });
    return button(`more ${path}`, { class: "link", click }, `Show more (${count.toLocaleString("en")} left)`);
  },
};

function showChoices() {
  const { files, library } = state;
  const isChosen = (path) => files.some((chosen) => path === chosen || path.startsWith(`${chosen}/`));
  const ticked = files.length && `${counted(library.documents.filter(isChosen).length, "document")} ticked`;
  say("ticked", ticked || "Tick files or folders to ask only them.");
  byId("clear-ticked").hidden = !ticked;
  for (const box of byId("documents").querySelectorAll("input")) {
    const byFolder = files.some((chosen) => box.value.startsWith(`${chosen}/`));
    box.checked = byFolder || files.includes(box.value);
    box.indeterminate = files.some((chosen) => chosen.startsWith(`${box.value}/`)); // the folder may be closed
    box.disabled = byFolder || (!box.checked && files.length >= MOST_CHOSEN);
    box.closest(".file")?.querySelector("button").setAttribute("aria-current", box.value === state.place.source?.name);
  }
}

function skippedRow([path, reason]) {
  return element(
    "li",
    {},
    element("span", { dir: "auto" }, path),
    element("small", { class: "muted" }, reason),
  );
}
