// The steps pane: the graph, lit node by node, and what each node saw.

import { call, threadPath } from "./api.js";
import { byId, duration, element, latestOnly } from "./dom.js";
import { openCitation, placeOf } from "./source.js";

const REPLAY_PACE = 450; // milliseconds a node
const begin = latestOnly();

/** Start showing a turn that is about to run. Gives the function to call with each node's event. */
export function followTurn(question) {
  const current = begin();
  const steps = [];
  draw(question, steps, false);
  return (event) => {
    steps.push(event);
    if (current()) draw(question, steps, false);
  };
}

/** Show a finished turn from its checkpoints, at once or one node at a time. */
export async function showTurn(threadId, turn, { paced = false } = {}) {
  const current = begin();
  const steps = await call("GET", `${threadPath(threadId)}/replay?turn=${turn}`);
  const title = `turn ${turn}: ${steps[0].question}`;
  const still = !paced || matchMedia("(prefers-reduced-motion: reduce)").matches;
  for (let shown = 1; !still && shown <= steps.length && current(); shown++) {
    draw(title, steps.slice(0, shown), false);
    await new Promise((resolve) => setTimeout(resolve, REPLAY_PACE));
  }
  if (current()) draw(title, steps, true);
}

export function clearSteps() {
  begin();
  light([]);
  byId("path-turn").textContent = "";
  byId("steps").replaceChildren(element("p", { class: "muted" }, "Each node lights up as a turn passes through it."));
}

function draw(title, steps, finished) {
  const route = ["__start__", ...steps.map((step) => step.node)];
  byId("path-turn").textContent = title;
  light(finished ? [...route, "__end__"] : route, finished ? null : route.at(-1));
  const rows = steps.map((step, at) => row(step, finished && (() => light([...route, "__end__"], route[at + 1]))));
  byId("steps").replaceChildren(element("ol", {}, rows));
}

function light(route, current) {
  const edges = route.slice(1).map((node, at) => `${route[at]} ${node}`);
  for (const node of byId("graph").querySelectorAll("[data-node]")) {
    node.classList.toggle("taken", route.includes(node.dataset.node));
    node.classList.toggle("current", node.dataset.node === current);
  }
  for (const edge of byId("graph").querySelectorAll("[data-edge]")) {
    edge.classList.toggle("taken", edges.includes(edge.dataset.edge));
  }
}

function row(step, point) {
  const summary = element(
    "summary",
    point ? { click: point } : {},
    element("b", {}, step.node),
    element("span", { class: "decision", dir: "auto" }, step.decision),
    element("span", { class: "muted" }, duration(step.seconds)),
  );
  return element("li", {}, element("details", { name: "step" }, summary, element("dl", {}, whatItSaw(step))));
}

function whatItSaw({ queries = [], passages = [], tool_call: tool, calls = [], detail }) {
  const signals = Object.entries({ ...("confidence" in detail && { confidence: detail.confidence }), ...detail.signals });
  const facts = {
    Tool: tool ? [element("pre", {}, `${tool.tool} ${JSON.stringify(tool.arguments)}\n${tool.output}`)] : [],
    "Searched for": queries.map((query) => element("p", { dir: "auto" }, query)),
    "Evidence, with its score": passages.length ? passages.map(passageButton) : ["none"],
    Signals: signals.map(([name, value]) => element("p", {}, `${name} ${Number(value).toFixed(2)}`)),
    "Chat model": calls.map((made) => element("pre", {}, JSON.stringify(made, null, 1))),
  };
  return Object.entries(facts)
    .filter(([, shown]) => shown.length)
    .flatMap(([name, shown]) => [element("dt", {}, name), element("dd", {}, shown)]);
}

function passageButton(passage) {
  const scores = Object.values(passage.scores);
  const score = scores.length > 0 && element("span", { class: "muted" }, ` ${Math.max(...scores).toFixed(1)}`);
  return element("button", { class: "place", title: passage.quote, click: () => openCitation(passage) }, placeOf(passage), score);
}
