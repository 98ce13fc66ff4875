// The dialog that asks before something is deleted.

import { byId } from "./dom.js";

/** Name what would go, and call `act` if the user agrees. */
export function confirm(title, name, act, facts = "") {
  const dialog = byId("confirm");
  byId("confirm-title").textContent = title;
  byId("confirm-name").textContent = name ?? "";
  byId("confirm-facts").textContent = facts;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue === "delete" && act();
  dialog.showModal();
}
