// The middle pane while a text is checked: the box to paste it in, and then each sentence under its verdict.

import { openSource } from "./actions.js";
import { button, byId, counted, draw, element, fileName, say } from "./dom.js";
import { state } from "./state.js";
import { VERDICTS, verdictOf, warningText } from "./wording.js";

export function drawCheck() {
  const { check, files, place } = state;
  const { status, claims, total, result } = check;
  byId("check-form").hidden = status !== "writing";
  if (byId("check-text").value !== check.text) byId("check-text").value = check.text;
  byId("send-text").setAttribute("aria-disabled", !check.text.trim());
  say("check-scope", files.length && `Only against ${files.map(fileName).join(", ")}`);
  say("check-error", check.error);
  byId("check-bar").hidden = status === "writing";
  byId("check-summary").textContent = summaryOf(check);
  byId("check-progress").hidden = byId("stop-check").hidden = status !== "running";
  if (total) Object.assign(byId("check-progress"), { max: total, value: claims.length });
  else byId("check-progress").removeAttribute("value");
  byId("edit-text").hidden = status === "running";
  byId("save-report").hidden = !result;
  say("check-warnings", result?.warnings.map(warningText).filter(Boolean).join(" "));
  draw(byId("claims"), ...claims.map((claim, at) => [[claim, at], () => claimRow(claim, at)]));
  const open = JSON.stringify(place.source?.citation);
  claims.forEach((claim, at) => {
    const isOpen = evidenceOf(claim).some((citation) => JSON.stringify(citation) === open);
    byId("claims").children[at].setAttribute("aria-current", isOpen);
  });
}

function summaryOf({ status, claims, total }) {
  if (status === "running") return total ? `Checked ${claims.length} of ${total}…` : "Checking…";
  const counts = ["supported", "contradicted", "not_found"]
    .map((verdict) => [claims.filter((claim) => claim.verdict === verdict).length, VERDICTS[verdict].toLowerCase()])
    .filter(([count]) => count);
  const stopped = status === "stopped" ? `Stopped with ${counted(total - claims.length, "sentence")} unchecked. ` : "";
  return stopped + (counts.map((pair) => pair.join(" ")).join(", ") || "No claims to check");
}

const evidenceOf = ({ citations, nearest }) => [...citations.filter(({ header }) => !header), ...nearest.slice(0, 1)];

function claimRow(claim, at) {
  if (claim.verdict === "no_claim") return element("li", { class: "no-claim muted", dir: "auto" }, claim.plain);
  const [evidence, [outcome, words]] = [evidenceOf(claim), verdictOf(claim)];
  const sentence = marked(claim.plain, claim.differences.map(({ claimed }) => claimed));
  const click = () => evidence.length && openSource(evidence[0].source, evidence[0]);
  const reading = !claim.plain.includes(claim.checked_as) && `Read as: ${claim.checked_as}`;
  const notes = [reading, ...claim.differences.map(differenceText), ...claim.warnings.map(warningText), claim.limit];
  return element(
    "li",
    { class: `reply ${outcome}` },
    element("header", {}, element("p", { class: "badge" }, words)),
    button(`claim ${at}`, { class: "claim", dir: "auto", title: "Show the evidence in its document", click }, sentence),
    notes.filter(Boolean).map((note) => element("p", { class: "warning" }, note)),
    evidence.map((citation, number) => evidenceRow(claim, citation, `evidence ${at} ${number}`)),
  );
}

function evidenceRow({ verdict, differences }, citation, key) {
  const { source, lines, page, heading, preview, quote } = citation;
  const where = (lines && `line ${lines[0]}`) || (page && `page ${page}`) || heading;
  const place = `${verdict === "not_found" ? "Nearest: " : ""}${[source, where].filter(Boolean).join(", ")}`;
  const found = differences.map((difference) => difference.found);
  return button(
    key,
    { class: "citation", click: () => openSource(source, citation) },
    element(
      "span",
      { class: "where" },
      element("span", { class: "place" }, place),
      element("span", { class: verdict === "not_found" ? "quote" : "guess", dir: "auto" }, marked(preview ?? quote, found)),
    ),
  );
}

const differenceText = ({ kind, claimed, found }) =>
  found
    ? `The text has “${claimed}”, and the document has “${found}”.`
    : `The ${kind} “${claimed}” is not in the evidence.`;

/** The text in pieces, with each of these runs of words in a mark. */
function marked(text, runs) {
  const spellings = runs.filter(Boolean).map((run) => run.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/ +/g, "\\s+"));
  if (!spellings.length) return text;
  const pieces = text.split(new RegExp(`(?<!\\w)(${spellings.join("|")})(?!\\w)`));
  return pieces.map((piece, at) => (at % 2 ? element("mark", {}, piece) : piece));
}
