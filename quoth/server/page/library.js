// The library: every document by folder, what was skipped, and how far indexing has come.

import { chooseFile, openSource } from "./actions.js";
import { button, byId, counted, draw, element, fileName, say } from "./dom.js";
import { state } from "./state.js";

const FILES_A_PAGE = 200;
const MOST_CHOSEN = 100; // as many as a question takes
const TASKS = { "Embedding passages": "Indexing passages" };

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
  const [found, most] = [library.documents.filter(matches), filter.pages * FILES_A_PAGE];
  draw(byId("documents"), ...withFolders(inFolderOrder(found).slice(0, most)).map((entry) => [entry, entryRow]));
  showChoices();
  say("no-documents", !found.length && !library.indexing && "No document has that in its name.");

  const gaps = Object.entries(library.partly_read).map(([path, notes]) => [path, `Read in part. ${notes.join(" ")}`]);
  const skipped = [...gaps, ...Object.entries(library.skipped)].filter(([path]) => matches(path));
  byId("skipped").hidden = !skipped.length;
  byId("skipped-summary").textContent = `Skipped or read in part (${skipped.length.toLocaleString("en")})`;
  draw(byId("skipped-list"), ...skipped.slice(0, most).map((entry) => [entry, skippedRow]));
  byId("more-documents").hidden = Math.max(found.length, skipped.length) <= most;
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

/** Each folder's own files come before its subfolders. */
function inFolderOrder(paths) {
  const keyOf = (path) =>
    path
      .toLowerCase()
      .split("/")
      .map((name, at, all) => (at < all.length - 1 ? "b" : "a") + name)
      .join("\0");
  const keyed = paths.map((path) => [keyOf(path), path]);
  return keyed.sort(([one], [other]) => (one < other ? -1 : 1)).map(([, path]) => path);
}

function withFolders(paths) {
  const seen = new Set();
  return paths.flatMap((path) =>
    path.split("/").flatMap((_, depth, names) => {
      const here = names.slice(0, depth + 1).join("/");
      if (seen.has(here)) return [];
      seen.add(here);
      return { path: here, depth, folder: here !== path };
    }),
  );
}

function entryRow({ path, depth, folder }) {
  const change = (event) => chooseFile(path, event.target.checked);
  const box = element("input", { type: "checkbox", value: path, "aria-label": `Ask only ${path}`, change });
  const name = element("span", { class: "clipped", dir: "auto" }, fileName(path));
  const row = folder
    ? element("li", { class: "folder" }, element("label", {}, box, name))
    : element(
        "li",
        {},
        element("label", {}, box),
        button(`document ${path}`, { title: path, click: () => openSource(path) }, name),
      );
  row.style.setProperty("--depth", Math.min(depth, 4));
  return row;
}

function showChoices() {
  for (const box of byId("documents").querySelectorAll("input")) {
    const byFolder = state.files.some((chosen) => box.value.startsWith(`${chosen}/`));
    box.checked = byFolder || state.files.includes(box.value);
    box.disabled = byFolder || (!box.checked && state.files.length >= MOST_CHOSEN);
    box
      .closest("li")
      .querySelector("button")
      ?.setAttribute("aria-current", box.value === state.place.source?.name);
  }
}

function skippedRow([path, reason]) {
  return element(
    "li",
    {},
    element("span", { class: "clipped", title: path, dir: "auto" }, path),
    element("small", { class: "muted" }, reason),
  );
}
