// Which of a grid's rows are shown, and in what order.

const KINDS = {
  doubtful: ["doubtful", "wrong"],
  silent: ["silent", "failed"],
};
const MONTH = /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b/i;
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/** `sort` is {at, falling}, where -1 is the document's name. Cells with no answer come last either way. */
export function arranged({ record, words, kind, sort }) {
  const wanted = words.toLowerCase().split(/\s+/);
  const rows = record.rows.filter(({ source, cells }) => {
    const text = [source, ...cells.map((cell) => cell?.text ?? "")].join(" ").toLowerCase();
    const isOfKind = !kind || cells.some((cell) => KINDS[kind].includes(cell?.standing));
    return isOfKind && wanted.every((word) => text.includes(word));
  });
  if (!sort) return rows;
  const textOf = (row) => (sort.at < 0 ? row.source : answerOf(row.cells[sort.at]));
  const compare = sort.at < 0 ? collator.compare : compareAnswers;
  const answered = rows.filter(textOf).sort((one, other) => compare(textOf(one), textOf(other)));
  return [...(sort.falling ? answered.reverse() : answered), ...rows.filter((row) => !textOf(row))];
}

function answerOf(cell) {
  return cell?.status === "answered" || cell?.standing === "corrected" ? cell.text : "";
}

/** Dates and amounts go by their value, so that £950 comes before £1,200. Words follow them. */
function compareAnswers(one, other) {
  const [first, second] = [valueOf(one), valueOf(other)];
  if (first === null && second === null) return collator.compare(one, other);
  return (first ?? Infinity) - (second ?? Infinity) || collator.compare(one, other);
}

const SCALES = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6, bn: 1e9, billion: 1e9, day: 1, week: 7, month: 30.4, year: 365 };

function valueOf(text) {
  const isDate = (MONTH.test(text) && /\b\d{4}\b/.test(text)) || /^\d{4}-\d\d-\d\d/.test(text);
  const date = isDate ? Date.parse(text.replace(/(\d)(st|nd|rd|th)\b/g, "$1")) : NaN;
  if (!Number.isNaN(date)) return date;
  const [, digits, unit] = text.match(/^\D{0,24}?(-?\d[\d,]*(?:\.\d+)?)\)?\s*([a-z]*)/i) ?? [];
  return digits ? Number(digits.replaceAll(",", "")) * (SCALES[unit.toLowerCase().replace(/s$/, "")] ?? 1) : null;
}
