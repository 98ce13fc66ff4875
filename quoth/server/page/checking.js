// What the user can do with a text that is to be checked.

import { announceChange, save } from "./actions.js";
import { ApiError, stream, upload, withQuery } from "./api.js";
import { byId } from "./dom.js";
import { state, update } from "./state.js";
import { inputError } from "./wording.js";

let running = null;

const change = (changes) => update({ check: { ...state.check, ...changes } });

export const writeText = (text) => change({ text, error: "" });

export async function checkText() {
  if (running || !state.check.text.trim()) return;
  running = new AbortController();
  change({ status: "running", claims: [], total: 0, result: null, error: "" });
  byId("stop-check").focus();
  const body = { text: state.check.text, options: state.files.length ? { files: state.files } : {}, report: true };
  const onClaim = ({ claim, total }) => change({ claims: [...state.check.claims, claim], total });
  try {
    const { claims, report, warnings } = await stream("check", body, onClaim, running.signal);
    change({ status: "done", claims, result: { report, warnings } });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const status = state.check.claims.length ? "stopped" : "writing";
    change({ status, error: running.signal.aborted ? "" : inputError(error) });
  } finally {
    running = null;
  }
  if (document.activeElement === document.body || !document.activeElement.checkVisibility())
    byId(state.check.status === "writing" ? "check-text" : "edit-text").focus();
  announceChange();
}

export const stopCheck = () => running?.abort();

export function editText() {
  change({ status: "writing", claims: [], result: null, error: "" });
  byId("check-text").focus();
}

/** The server reads it, so it may be in any format that a document may be in. */
export async function checkFile(file) {
  if (running || !file) return;
  try {
    const { text } = await upload(withQuery("check/text", { name: file.name }), file);
    change({ text });
    await checkText();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    change({ error: inputError(error) });
  }
}

export const saveReport = () => save(new Blob([state.check.result.report], { type: "text/html" }), "quoth-check.html");
