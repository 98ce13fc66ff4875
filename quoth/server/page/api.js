// The HTTP API. Addresses are relative, so the page also works under a proxy's prefix.

import { byId } from "./dom.js";
import { ERRORS } from "./wording.js";

const PATIENCE = 10_000; // milliseconds, for a file that the server has in memory

let signingIn = null;
let reading = new AbortController();

/** A request that failed. Its message is for the user, and its code is the API's, or "unreachable". */
export class ApiError extends Error {
  constructor({ code, message = "" }) {
    super(ERRORS[code] ?? ERRORS.other);
    Object.assign(this, { code, cause: message });
  }
}

function unreachable() {
  throw new ApiError({ code: "unreachable" });
}

export const threadPath = (id) => `threads/${encodeURIComponent(id)}`;

export const gridPath = (id) => `grids/${encodeURIComponent(id)}`;

export const withQuery = (path, given) =>
  `${path}?${new URLSearchParams(Object.entries(given).filter(([, value]) => value != null))}`;

export async function call(method, path, body) {
  const response = await send(method, path, body);
  return response.status === 204 ? null : response.json().catch(unreachable);
}

export const fetchFile = async (path) => (await send("GET", path)).blob().catch(unreachable);

export const upload = async (path, file) => (await send("POST", path, file)).json().catch(unreachable);

/**
 * Whether the server answers at all. Any other request may rightly take minutes, so none has a time limit of its own.
 * If it does not, the reads under way are given up, to be made again. What changes something is left to arrive.
 */
export async function isAlive() {
  const probe = new AbortController();
  const timer = setTimeout(() => probe.abort(), PATIENCE);
  const response = await fetch("page/icon.svg", { signal: probe.signal }).catch(() => null);
  clearTimeout(timer);
  if (response) return true;
  reading.abort();
  reading = new AbortController();
  return false;
}

/** Run a turn, a check or a grid. `onEvent` gets each event's data and name as it comes, and the record is returned. */
export async function stream(path, body, onEvent, signal, method = "POST") {
  const response = await send(method, path, { ...body, stream: true }, signal);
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
      if (name === "error") throw new ApiError(JSON.parse(data));
      if (name) onEvent(JSON.parse(data), name);
    }
  }
}

async function send(method, path, given, signal = method === "GET" ? reading.signal : null) {
  const isFile = given instanceof Blob;
  const [type, body] = isFile ? ["application/octet-stream", given] : ["application/json", JSON.stringify(given)];
  for (;;) {
    await signingIn;
    const token = sessionStorage.getItem("token");
    const headers = { "Content-Type": type, ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { method, headers, body, signal }).catch(unreachable);
    if (response.ok) return response;
    if (response.status !== 401) throw new ApiError(await response.json().catch(unreachable));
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
