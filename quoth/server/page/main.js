// Which thread is open, and what the controls do. The thread's id is kept in the address, after the #.

import { ask, call, threadPath } from "./api.js";
import { byId, counted, element, latestOnly, reporting, showView } from "./dom.js";
import { clearSource, leaveSource, openDocument } from "./source.js";
import { clearSteps, followTurn, showTurn } from "./steps.js";
import { finishedTurn, waitingTurn } from "./turn.js";

const NAMED_DOCUMENTS = 12;
const beginOpening = latestOnly();
const beginListing = latestOnly();
let stillOpen = beginOpening();

const openThreadId = () => new URLSearchParams(location.hash.slice(1)).get("thread");
const addressOf = (id) => (id ? `#${new URLSearchParams({ thread: id })}` : "#");

async function describeCorpus() {
  const { name, owner, documents, sources } = await call("GET", `corpus?limit=${NAMED_DOCUMENTS}`);
  byId("corpus").textContent = [name, counted(documents, "document"), owner !== "local" && owner].filter(Boolean).join(" · ");
  const named = sources.map((source) => element("button", { class: "outlined", click: () => openDocument(source) }, source));
  const more = documents > sources.length ? [`and ${(documents - sources.length).toLocaleString("en")} more`] : [];
  byId("documents").replaceChildren(...[...named, ...more].map((item) => element("li", {}, item)));
}

async function listThreads() {
  const current = beginListing();
  const threads = await call("GET", "threads");
  if (current()) byId("thread-list").replaceChildren(...threads.map(threadRow));
}

function threadRow({ thread_id: id, title, turns, forked_from: forked, updated_at: updated }) {
  const day = new Date(updated).toLocaleDateString(undefined, { day: "numeric", month: "short" });
  const link = element(
    "a",
    { href: addressOf(id), "aria-current": id === openThreadId(), click: () => showView("conversation") },
    element("span", { dir: "auto" }, title || id),
    element("small", { class: "muted" }, [counted(turns, "turn"), forked && "fork", day].filter(Boolean).join(" · ")),
  );
  const remove = element("button", { "aria-label": `Delete ${title || id}`, click: () => deleteThread(id) }, "×");
  return element("li", {}, link, remove);
}

async function openThread() {
  const current = (stillOpen = beginOpening());
  const id = openThreadId();
  byId("turns").replaceChildren();
  byId("welcome").hidden = Boolean(id);
  clearSteps();
  clearSource();
  showView("conversation");
  byId("question").focus();
  const [thread] = await Promise.all([id && call("GET", threadPath(id)), listThreads()]);
  if (!current() || !thread?.transcript.length) return;
  byId("turns").prepend(...thread.transcript.map(({ question, result }) => turnOf(id, question, result)));
  byId("turns").lastChild.scrollIntoView();
  await showTurn(id, thread.transcript.at(-1).turn);
}

function turnOf(id, question, result) {
  return finishedTurn(question, result, {
    Replay: () => {
      showView("proof");
      return showTurn(id, result.turn, { paced: true });
    },
    Fork: async () => {
      const fork = await call("POST", `${threadPath(id)}/fork`, { turn: result.turn });
      location.hash = addressOf(fork.thread_id);
    },
  });
}

async function deleteThread(id) {
  if (!confirm("Delete this thread? It cannot be brought back.")) return;
  await call("DELETE", threadPath(id));
  if (id === openThreadId()) location.hash = "";
  else await listThreads();
}

async function askQuestion(event) {
  event.preventDefault();
  const box = byId("question");
  const question = box.value.trim();
  if (!question || byId("send").disabled) return;
  const [current, waiting, onNode] = [stillOpen, waitingTurn(question), followTurn(question)];
  byId("welcome").hidden = byId("send").disabled = true;
  byId("turns").append(waiting);
  waiting.scrollIntoView();
  box.value = "";
  box.focus();
  let result;
  try {
    result = await ask(question, openThreadId(), onNode);
  } catch (error) {
    waiting.remove();
    box.value ||= question; // so that it need not be typed again
    throw error;
  } finally {
    byId("send").disabled = false;
  }
  if (!current()) return listThreads();
  history.replaceState(null, "", addressOf(result.thread_id));
  const turn = turnOf(result.thread_id, question, result);
  waiting.replaceWith(turn);
  turn.scrollIntoView();
  await Promise.all([showTurn(result.thread_id, result.turn), listThreads()]);
}

byId("ask").onsubmit = reporting(askQuestion);
byId("question").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("ask").requestSubmit();
};
byId("new-thread").onclick = reporting(() => {
  history.pushState(null, "", "#");
  return openThread();
});
for (const button of byId("views").children) button.onclick = () => showView(button.dataset.view);
addEventListener("hashchange", reporting(openThread));
addEventListener("keydown", (event) => {
  if (byId("sign-in").open || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && byId("proof").contains(event.target)) leaveSource();
  if (event.key === "/" && event.target !== byId("question")) {
    event.preventDefault();
    showView("conversation");
    byId("question").focus();
  }
});
reporting(() => Promise.all([describeCorpus(), openThread()]))();
