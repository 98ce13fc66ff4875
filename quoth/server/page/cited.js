// What a citation's record says of it, which the citation alone does not.

import { middlePane, state } from "./state.js";

/** The quotes of its document's table headers, and how the reply read. Nothing for a passage that no reply cites. */
export function surroundingsOf(citation, turn) {
  if (!citation) return {};
  const isIt = (other) => other.source === citation.source && other.quote === citation.quote;
  const record = recordsInSight(turn).find((each) => each?.citations.some(isIt));
  if (!record) return {};
  const headers = record.citations.filter(({ header, source }) => header && source === citation.source);
  return { headers: headers.map(({ quote }) => quote), reading: citation.preview ?? record.answer, short: record.short };
}

function recordsInSight(turn) {
  if (middlePane() === "check") return state.check.claims;
  if (middlePane() === "conversation") return [state.thread?.transcript.find((each) => each.turn === turn)?.result];
  const { record, chosen } = state.grid;
  return [record?.rows.find(({ source }) => source === chosen?.source)?.cells[record.questions.indexOf(chosen.question)]];
}

/** Which of a cited row's cells the reply is about, or -1. A reply reads a row as "Name: cell; Name: cell". */
export function citedColumn({ reading = "", short }, names, cells) {
  const isRead = (cell, at) => cell && names[at] && reading.includes(`${names[at].replace(/:$/, "")}: ${cell}`);
  const read = cells.flatMap((cell, at) => (isRead(cell, at) ? [at] : []));
  const answering = read.filter((at) => short && cells[at].includes(short));
  const exact = answering.filter((at) => cells[at] === short);
  // The cells that name a row come first, and if all were read then none is singled out.
  const someRead = read.length < cells.filter(Boolean).length ? read : [];
  return exact.at(-1) ?? answering.at(-1) ?? someRead.at(-1) ?? -1;
}
