// The HTTP API. Addresses are relative, so the page also works under a proxy's prefix.

import { byId } from "./dom.js";

const UNREACHABLE = "The server did not answer. Check that quoth serve is running, then try again.";
let signingIn = null;

export const threadPath = (id) => `threads/${encodeURIComponent(id)}`;

export async function call(method, path, body) {
  const response = await send(method, path, body);
  return response.status === 204 ? null : response.json();
}

/** Run a turn. `onNode` gets each node's event as it ends, and the record is returned. */
export async function ask(question, threadId, onNode) {
  const response = await send("POST", "ask", { question, thread_id: threadId, stream: true });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) throw new Error(UNREACHABLE);
    const events = (unread + value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s);
      if (name === "result") return JSON.parse(data);
      if (name === "error") throw new Error(JSON.parse(data).message);
      onNode(JSON.parse(data));
    }
  }
}

async function send(method, path, body) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
      throw new Error(UNREACHABLE);
    });
    if (response.ok) return response;
    if (response.status !== 401) throw new Error((await response.json().catch(() => ({}))).message ?? UNREACHABLE);
    if (token === sessionStorage.getItem("token")) await (signingIn ??= signIn(Boolean(token)));
  }
}

function signIn(again) {
  const dialog = byId("sign-in");
  byId("sign-in-note").textContent = again ? "That token was not accepted." : "It is kept until you close this tab.";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      sessionStorage.setItem("token", byId("token").value.trim().replace(/[^!-~]/g, ""));
      byId("token").value = "";
      signingIn = null;
      resolve();
    };
  });
}
