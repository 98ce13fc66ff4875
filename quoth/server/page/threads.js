// The list of threads.

import { deleteThread, openThread } from "./actions.js";
import { confirm } from "./confirm.js";
import { button, byId, counted, draw, element, say } from "./dom.js";
import { addressOf, state } from "./state.js";

export function drawThreads() {
  const { more, query, loaded } = state.threads;
  const list = [...(query ? [] : unsentThreads()), ...state.threads.list];
  draw(byId("thread-list"), ...list.map((summary) => [summary, threadRow]));
  for (const link of byId("thread-list").querySelectorAll("a")) {
    link.setAttribute("aria-current", link.dataset.key === `thread ${state.place.threadId}`);
  }
  byId("more-threads").hidden = !more;
  say(
    "no-threads",
    loaded && !list.length && (query ? "No thread has those words." : "Your questions will be kept here."),
  );
}

/** A first question that never reached the server still has a thread to come back to. */
function unsentThreads() {
  const known = new Set(state.threads.list.map((summary) => summary.thread_id));
  return state.asked
    .filter(({ threadId, after }) => !after && !known.has(threadId) && known.add(threadId))
    .map(({ threadId, question, at }) => ({ thread_id: threadId, title: question, turns: 0, updated_at: at }));
}

function threadRow(summary) {
  const id = summary.thread_id;
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openThread(id);
  };
  const link = element(
    "a",
    { href: addressOf(id), title: titleOf(summary), "data-key": `thread ${id}`, click },
    element(
      "span",
      { class: "clipped", dir: "auto" },
      summary.forked_from && element("b", { class: "tag" }, "Fork"),
      titleOf(summary),
    ),
    element("small", { class: "muted clipped" }, factsOf(summary)),
  );
  const label = `Delete ${summary.forked_from ? "the fork " : ""}${titleOf(summary)}`;
  return element(
    "li",
    {},
    link,
    button(`delete ${id}`, { "aria-label": label, click: () => confirmDeleting(summary) }, "×"),
  );
}

const titleOf = ({ title }) => title || "A question that was stopped";

function factsOf({ turns, updated_at: updated }) {
  const when = new Date(updated);
  const today = when.toDateString() === new Date().toDateString();
  const time = today
    ? when.toLocaleTimeString(undefined, { hour: "numeric", minute: "2-digit" })
    : when.toLocaleDateString(undefined, { day: "numeric", month: "short" });
  return `${turns ? counted(turns, "question") : "No answer yet"} · ${time}`;
}

function confirmDeleting(summary) {
  const title = summary.forked_from ? "Delete this fork?" : "Delete this thread?";
  confirm(title, titleOf(summary), () => deleteThread(summary.thread_id), factsOf(summary));
}
