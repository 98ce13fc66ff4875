// Three ways to draw a part of a document: from its blocks, as a picture of its page, or as plain lines.

import { citedColumn } from "./cited.js";
import { element } from "./dom.js";

const STYLE_TAGS = { b: "strong", i: "em", c: "code" };
const NUMBER = /^[-+−(]?[$€£¥]?\s?\d[\d.,\s]*[%)]?$/;

/** `text`, which starts at `start`, with the highlighted stretch in a <mark>. */
function withMark(text, start, highlight) {
  if (!highlight) return [text];
  const characters = Array.from(text); // the server counts code points, and JavaScript's strings do not
  const [from, to] = highlight.map((offset) => Math.max(offset - start, 0));
  const [before, marked, after] = [[0, from], [from, to], [to]].map((ends) => characters.slice(...ends).join(""));
  return [before, marked && element("mark", {}, marked), after];
}

/** Only somewhere to scroll to. Whatever is there now may have nothing to do with the quote, so it is not marked. */
const anchorClass = (view, start, end) =>
  view.changed && view.cited_at != null && start <= view.cited_at && view.cited_at <= end ? "stood-here" : "";

export function plainLines(view) {
  let next = 0;
  const lines = view.text
    .replace(/\n$/, "")
    .split("\n")
    .map((line, number) => {
      const start = next;
      next += Array.from(line).length + 1;
      const attributes = {
        class: `line ${anchorClass(view, start, next - 1)}`,
        "data-line": (view.first_line ?? 1) + number,
      };
      return element("div", attributes, element("span", { dir: "auto" }, withMark(line, start, view.highlight)));
    });
  return element("div", { class: "padded" }, lines);
}

export function pagePicture(view, picture, page, onLoad) {
  const boxes = view.boxes
    .filter((box) => box.page === page)
    .map((box) => {
      const made = element("span", { class: "box" });
      for (const side of ["left", "top", "width", "height"]) made.style[side] = `${100 * box[side]}%`;
      return made;
    });
  const alt = `Page ${page} of ${view.source}${boxes.length ? ", with the quote highlighted" : ""}. Plain text gives its words.`;
  return element("div", { class: "page" }, element("img", { src: picture, alt, load: onLoad }), boxes);
}

export function formatted(view, wanted) {
  const groups = [];
  for (const block of view.blocks) {
    const last = groups.at(-1)?.at(-1);
    const joins = ["list", "row"].includes(block.kind) && last?.kind === block.kind && last.group === block.group;
    if (joins) groups.at(-1).push(block);
    else groups.push([block]);
  }
  const places = groups.map(([{ place }]) => place?.replace(/, row \d+$/, ""));
  const drawn = groups.map((group, at) => [
    places[at] && places[at] !== places[at - 1] && element("p", { class: "place-name" }, places[at]),
    BUILDERS[group[0].kind](group, view, wanted),
  ]);
  return element("div", { class: "formatted padded" }, drawn);
}

function textOf(tag, block, view, attributes = {}) {
  const runs = block.runs.map(({ start, text, style }) =>
    [...style].reduce(
      (inner, letter) => element(STYLE_TAGS[letter] ?? "span", {}, inner),
      withMark(text, start, view.highlight),
    ),
  );
  return element(tag, { dir: "auto", class: anchorClass(view, block.start, block.end), ...attributes }, runs);
}

const BUILDERS = {
  heading: ([block], view) => block.runs.length > 0 && textOf(`h${Math.min(block.level + 2, 6)}`, block, view),
  prose: ([block], view) => textOf("p", block, view),
  code: ([block], view) => textOf("pre", block, view),
  list: (items, view) =>
    element(
      "ul",
      {},
      items.map((item) => {
        const made = textOf("li", item, view, { "data-marker": item.marker || (item.numbered ? "" : "•") });
        made.style.setProperty("--depth", Math.min(item.level, 6));
        return made;
      }),
    ),
  row: table,
};

function table(rows, view, wanted) {
  const columns = rows.reduce((most, row) => Math.max(most, row.cells.length), 0);
  const isNumeric = (at) => rows.every(({ header, cells }) => header || !cells[at] || NUMBER.test(cells[at]));
  const classes = Array.from({ length: columns }, (_, at) => (isNumeric(at) ? "number" : ""));
  const names = rows.findLast(({ header }) => header)?.cells ?? [];
  const drawRow = ({ start, end, cells, header, row }) => {
    const marked = view.highlight && view.highlight[0] < end && start < view.highlight[1];
    const cited = marked ? citedColumn(wanted, names, cells) : -1;
    const drawn = classes.map((kind, at) => {
      const [tag, scope] = header && cells[at] ? ["th", "col"] : ["td", null];
      return element(
        tag,
        { dir: "auto", class: at === cited ? `${kind} cited-cell` : kind, scope },
        marked && cells[at] ? element("mark", {}, cells[at]) : cells[at],
      );
    });
    const number = element("td", { class: "row-number" }, String(row));
    return element("tr", { class: marked ? "marked" : anchorClass(view, start, end) }, number, drawn);
  };
  const headers = Math.max(
    rows.findIndex((row) => !row.header),
    0,
  );
  return element(
    "table",
    {},
    element("thead", {}, rows.slice(0, headers).map(drawRow)),
    element("tbody", {}, rows.slice(headers).map(drawRow)),
  );
}
