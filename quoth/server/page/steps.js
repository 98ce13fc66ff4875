// The steps of the turn that is open: the graph, lit node by node, and what each node saw.

import { openSource } from "./actions.js";
import { button, byId, draw, duration, element } from "./dom.js";
import { askedHere, state } from "./state.js";

export function drawSteps() {
  const { place, thread, steps, stepsOpen } = state;
  byId("path").hidden = !place.turn;
  byId("path").open = stepsOpen;
  const finished = thread?.transcript.find(({ turn }) => turn === place.turn);
  const running = !finished && askedHere().findLast(({ after }) => after + 1 === place.turn);
  const replayed = finished && steps?.turn === place.turn && steps;
  const list = replayed ? replayed.list.slice(0, replayed.shown) : (running?.events ?? []);
  const whole = replayed && replayed.shown > list.length;
  byId("path-turn").textContent = (finished ?? running)?.question ?? "";
  const route = ["__start__", ...list.map((step) => step.node)];
  light(whole ? [...route, "__end__"] : route, whole ? null : route.at(-1));
  draw(byId("steps"), ...list.map((step) => [step, stepRow]));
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

function stepRow(step) {
  const summary = element(
    "summary",
    {},
    element("b", {}, step.node),
    element("span", { class: "decision", dir: "auto" }, step.decision),
    element("span", { class: "muted" }, duration(step.seconds)),
  );
  return element("li", {}, element("details", { name: "step" }, summary, element("dl", {}, whatItSaw(step))));
}

function whatItSaw({ turn, queries = [], passages = [], tool_call: tool, calls = [], detail }) {
  const signals = Object.entries({
    ...("confidence" in detail && { confidence: detail.confidence }),
    ...detail.signals,
  });
  const facts = {
    Tool: tool ? [element("pre", {}, `${tool.tool} ${JSON.stringify(tool.arguments)}\n${tool.output}`)] : [],
    "Searched for": queries.map((query) => element("p", { dir: "auto" }, query)),
    "Evidence, with its score": passages.length ? passages.map((passage) => passageButton(passage, turn)) : ["none"],
    Signals: signals.map(([name, value]) => element("p", {}, `${name} ${Number(value).toFixed(2)}`)),
    "Chat model": calls.map((made) => element("pre", {}, JSON.stringify(made, null, 1))),
  };
  return Object.entries(facts)
    .filter(([, shown]) => shown.length)
    .flatMap(([name, shown]) => [element("dt", {}, name), element("dd", {}, shown)]);
}

function passageButton({ scores, ...passage }, turn) {
  const best = Math.max(...Object.values(scores));
  const name = [passage.source, passage.heading].filter(Boolean).join(", ");
  const score = Number.isFinite(best) && element("span", { class: "muted" }, ` ${best.toFixed(1)}`);
  return button(null, { title: passage.quote, click: () => openSource(passage.source, passage, turn) }, name, score);
}
