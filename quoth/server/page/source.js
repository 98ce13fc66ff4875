// The source pane: a part of a document, as text, with the quote marked.

import { call } from "./api.js";
import { byId, element, latestOnly, reporting, showView } from "./dom.js";

const begin = latestOnly();
let opener = null;

/** Where a person would look. */
export function placeOf({ kind, source, lines, page, heading }) {
  if (kind === "tool") return heading ? `${source}: ${heading}` : source;
  if (lines) return `${source}:${lines[0] === lines[1] ? lines[0] : lines.join("-")}`;
  if (page) return `${source}, page ${page}`;
  return heading ? `${source}, ${heading}` : source;
}

export async function openCitation(citation) {
  const current = begin();
  const quoteAlone = { source: citation.source, text: citation.quote, highlight: [0, Infinity] };
  if (citation.kind === "tool") return show(quoteAlone, toolNote(citation));
  try {
    const part = await call("POST", "source", citation);
    if (current()) show(part, part.highlight ? [] : ["The document has changed, and no longer has this quote."]);
  } catch (error) {
    if (current()) show(quoteAlone, [`Only the quote can be shown. ${error.message}`]);
  }
}

export async function openDocument(source, part = 1) {
  const current = begin();
  const found = await call("GET", `source?${new URLSearchParams({ source, part })}`);
  if (current()) show(found, []);
}

/** Go back to whatever opened the pane. */
export function leaveSource() {
  showView("conversation");
  (opener?.isConnected ? opener : byId("question")).focus();
}

export function clearSource() {
  begin();
  byId("source-title").textContent = "Source";
  byId("source-place").textContent = "";
  for (const id of ["source-note", "earlier", "later"]) byId(id).hidden = true;
  byId("document").replaceChildren(element("p", { class: "muted" }, "Choose a citation to see it in its document."));
}

function toolNote({ source, heading, url }) {
  const link = /^https?:\/\//i.test(url) && element("a", { href: url, target: "_blank", rel: "noreferrer" }, url);
  return [`This came from the tool ${source}${heading ? ` (${heading})` : ""}, not from a document. `, link || ""];
}

function show(part, note) {
  if (!byId("source").contains(document.activeElement)) opener = document.activeElement;
  byId("source-title").textContent = part.source;
  const position = part.parts > 1 ? `part ${part.part} of ${part.parts}` : "";
  byId("source-place").textContent = part.page ? `page ${part.page}` : position;
  byId("source-note").replaceChildren(...note);
  byId("source-note").hidden = !note.length;
  for (const [id, number] of [["earlier", part.part - 1], ["later", part.part + 1]]) {
    byId(id).hidden = !(number >= 1 && number <= part.parts);
    byId(id).onclick = reporting(() => openDocument(part.source, number));
  }
  const pane = byId("document");
  pane.replaceChildren(...linesOf(part));
  showView("proof");
  pane.focus({ preventScroll: true });
  const mark = pane.querySelector("mark");
  pane.scrollTop = mark ? mark.offsetTop - pane.clientHeight / 3 : 0;
}

function linesOf({ text, first_line: firstLine, highlight }) {
  let [start, end] = highlight ?? [0, 0];
  return text.replace(/\n$/, "").split("\n").map((line, number) => {
    const characters = Array.from(line); // the server counts code points, and JavaScript's strings do not
    const [from, to] = [Math.max(start, 0), Math.max(end, 0)];
    const [before, marked, after] = [[0, from], [from, to], [to]].map((ends) => characters.slice(...ends).join(""));
    start -= characters.length + 1;
    end -= characters.length + 1;
    const words = element("span", { dir: "auto" }, before, marked && element("mark", {}, marked), after);
    return element("div", { class: "line", ...(firstLine && { "data-line": firstLine + number }) }, words);
  });
}
