// Building the page. Strings only ever become text nodes, so nothing from a document can be markup.

export const byId = (id) => document.getElementById(id);

/** An element. An attribute that is a function listens for that event; children that are not truthy are left out. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, reporting(value));
    else made.setAttribute(name, value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** The action, with any error that it meets shown at the top of the page. */
export function reporting(action) {
  return async (...given) => {
    byId("problem").hidden = true;
    try {
      await action(...given);
    } catch (error) {
      byId("problem").textContent = error.message;
      byId("problem").hidden = false;
    }
  };
}

/** On a narrow screen one of "threads", "conversation" and "proof" shows at a time. */
export function showView(name) {
  document.body.dataset.view = name;
  for (const button of byId("views").children) button.setAttribute("aria-current", button.dataset.view === name);
}

/** For replies that may cross: each call gives a check that stays true only until the next call. */
export function latestOnly() {
  let calls = 0;
  return () => {
    const mine = ++calls;
    return () => mine === calls;
  };
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const duration = (seconds) => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`);
