// The HTTP API. Addresses are relative, so the page also works under a proxy's prefix.

import { byId } from "./dom.js";
import { ERRORS } from "./wording.js";

let signingIn = null;

/** A request that failed. Its message is for the user, and its code is the API's, or "unreachable". */
export class ApiError extends Error {
  constructor(code) {
    super(ERRORS[code] ?? ERRORS.other);
    this.code = code;
  }
}

function unreachable() {
  throw new ApiError("unreachable");
}

export const threadPath = (id) => `threads/${encodeURIComponent(id)}`;

export const withQuery = (path, given) =>
  `${path}?${new URLSearchParams(Object.entries(given).filter(([, value]) => value != null))}`;

export async function call(method, path, body) {
  const response = await send(method, path, body);
  return response.status === 204 ? null : response.json().catch(unreachable);
}

export const fetchFile = async (path) => (await send("GET", path)).blob().catch(unreachable);

/** Run a turn. `onNode` gets each node's event as it ends, and the record is returned. */
export async function streamTurn(body, onNode) {
  const response = await send("POST", "ask", { ...body, stream: true });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) unreachable();
    const events = (unread + value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name === "result") return JSON.parse(data);
      if (name === "error") throw new ApiError(JSON.parse(data).code);
      if (name === "node") onNode(JSON.parse(data));
    }
  }
}

async function send(method, path, body) {
  for (;;) {
    await signingIn;
    const token = sessionStorage.getItem("token");
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { method, headers, body: body && JSON.stringify(body) }).catch(unreachable);
    if (response.ok) return response;
    if (response.status !== 401) throw new ApiError((await response.json().catch(unreachable)).code);
    if (token === sessionStorage.getItem("token")) signingIn ??= signIn(Boolean(token));
  }
}

function signIn(again) {
  const dialog = byId("sign-in");
  byId("sign-in-note").textContent = again ? "That token was not accepted." : "It is kept until you close this tab.";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      sessionStorage.setItem(
        "token",
        byId("token")
          .value.trim()
          .replace(/[^!-~]/g, ""),
      );
      byId("token").value = "";
      signingIn = null;
      resolve();
    };
  });
}
