// What has been typed and not sent. It lasts until the tab is closed.

import { byId } from "./dom.js";

function keep(id) {
  try {
    sessionStorage.setItem(`draft ${id}`, byId(id).value);
  } catch {
    sessionStorage.removeItem(`draft ${id}`); // there is no room, and an older draft would mislead
  }
}

/** Give a box its draft back, and keep it from now on. */
export function keepDrafts(id) {
  byId(id).value ||= sessionStorage.getItem(`draft ${id}`) ?? "";
  byId(id).addEventListener("input", () => keep(id));
}

export function setDraft(id, text) {
  byId(id).value = text;
  byId(id).dispatchEvent(new Event("input"));
}
