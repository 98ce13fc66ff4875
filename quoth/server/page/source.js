// The source pane: which document is open, what must be said of it, and its pages.

import { turnTo } from "./actions.js";
import { askAgain } from "./asking.js";
import { formatted, pagePicture, plainLines } from "./document.js";
import { button, byId, draw, element, fileName, say } from "./dom.js";
import { state } from "./state.js";

export function drawSource() {
  const { source } = state.place;
  byId("source").hidden = !source;
  say("source-title", source ? fileName(source.name) : "How this was worked out");
  byId("source-title").title = source?.name ?? "";
  // While a page is turned, the last one stays. Another citation's highlight never does.
  const subject = (wanted) => JSON.stringify([wanted?.name, wanted?.citation, wanted?.headers]);
  const shown = source && subject(state.document?.wanted) === subject(source) ? state.document : null;
  const view = shown?.view;
  const hasLooks = Boolean(shown?.picture || view?.blocks);
  const asPicture = Boolean(shown?.picture) && !state.plain;
  byId("plain").hidden = !hasLooks;
  byId("plain").setAttribute("aria-pressed", state.plain);
  byId("zoom").hidden = !asPicture;
  byId("zoom").setAttribute("aria-pressed", state.zoomed);
  byId("document").className = asPicture ? `pictured${state.zoomed ? " zoomed" : ""}` : "";
  drawPager(shown, asPicture);
  const cited = state.thread?.transcript.find(({ turn }) => turn === state.place.turn);
  const asked = cited && { question: cited.question, after: cited.turn - 1 };
  const note = shown && noteOf(shown, asPicture);
  draw(byId("source-note"), note && [{ ...note, asked }, noteBox]);

  const looks = hasLooks && !state.plain;
  const content = shown
    ? [[shown, looks, state.zoomed, state.stepsOpen], () => contentOf(shown, looks)]
    : [null, () => element("p", { class: "muted padded" }, "Opening…")];
  if (draw(byId("document"), content) && shown) scrollToQuote();
}

function contentOf({ wanted, view, picture, page }, looks) {
  if (!view) return element("blockquote", { class: "padded", dir: "auto" }, wanted.citation?.quote);
  if (!looks) return plainLines(view);
  return picture ? pagePicture(view, picture, page, scrollToQuote) : formatted(view, wanted);
}

function scrollToQuote() {
  const pane = byId("document");
  const target = pane.querySelector("mark, .marked, .box") ?? pane.querySelector(".stood-here");
  pane.scrollTo(0, 0);
  if (!target) return;
  const [frame, quote] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  const inSight = quote.top - frame.top < pane.clientHeight * 0.7;
  const cell = pane.querySelector(".cited-cell");
  const { left, right } = cell?.getBoundingClientRect() ?? quote;
  const isCutOff = (cell || state.zoomed) && right > frame.left + pane.clientWidth;
  // Some of what is to its left stays in sight, if there is room.
  const across = Math.min(left - frame.left - 24, right - frame.left - pane.clientWidth + 24);
  pane.scrollTo(isCutOff ? across : 0, inSight ? 0 : quote.top - frame.top - pane.clientHeight / 3);
}

function drawPager(shown, asPicture) {
  const view = shown?.view;
  const [unit, at, count] = asPicture ? ["page", shown.page, view.pages] : ["part", view?.part, view?.parts];
  byId("pager").hidden = !(count > 1);
  if (!view) return;
  byId("source-place").textContent = !asPicture && view.page ? `page ${view.page}` : `${unit} ${at} of ${count}`;
  for (const [id, number] of [
    ["earlier", at - 1],
    ["later", at + 1],
  ]) {
    const exists = number >= 1 && number <= count;
    byId(id).setAttribute("aria-disabled", !exists); // a disabled button would drop the focus
    byId(id).onclick = () => exists && turnTo({ [unit]: number });
  }
}

function noteOf({ wanted: { citation, headers }, view, error }, asPicture) {
  if (citation?.kind === "tool")
    return { text: `This came from ${citation.source}, not from your documents.`, url: citation.url };
  const quoted = citation ? " This is what was quoted at the time:" : "";
  if (error?.code === "not_found")
    return { text: `This document is no longer in the library.${quoted}`, outdated: true };
  if (error) return { text: `The document could not be opened. ${error.message}` };
  if (view.columns_changed) {
    const text = "This table’s columns have changed. What was quoted at the time:";
    return { text, quote: [...headers, citation.quote].join("\n"), outdated: true };
  }
  if (view.changed) {
    const text = "This document has changed, and no longer says what was quoted:";
    return { text, quote: citation.preview ?? citation.quote, outdated: true };
  }
  if (!view.quotable) return { text: "This document has no text that quoth can quote, so no answer comes from it." };
  if (asPicture && citation && !view.boxes.length)
    return { text: "The quote cannot be marked on this picture. Plain text shows it." };
  if (view.moved_to == null) return null;
  return {
    text: `This document has changed: the quote now stands ${view.moved_to ? `under “${view.moved_to}”` : "elsewhere"}.`,
  };
}

function noteBox({ text, url, quote, outdated, asked }) {
  const click = () => askAgain(state.place.threadId, asked);
  return element(
    "div",
    { class: outdated ? "note outdated" : "note" },
    element(
      "p",
      {},
      text,
      " ",
      /^https?:\/\//i.test(url) && element("a", { href: url, target: "_blank", rel: "noreferrer" }, url),
    ),
    outdated && asked && button("ask again", { class: "outlined", click }, "Ask again"),
    quote && element("blockquote", { dir: "auto", tabindex: 0 }, quote),
  );
}
