// The API's messages are for whoever runs quoth, and name commands and settings. These are for whoever reads the page.

export const ERRORS = {
  unreachable: "quoth is not answering. The page will catch up by itself when it is back.",
  not_found: "That is no longer there. It may have been deleted.",
  too_large: "That is too long to send. Shorten it and try again.",
  rate_limited: "That was a lot of requests at once. Wait a moment and try again.",
  busy: "quoth is busy with other questions. Try again in a moment.",
  unavailable: "quoth cannot reach its storage just now. Try again in a moment.",
  conflict: "quoth cannot do that as it is set up. If the library is empty, it needs some documents.",
  other: "Something went wrong. Try again, and tell whoever runs quoth if it goes on.",
};

export const overlongText = (length, most) =>
  `This has ${length.toLocaleString("en")} characters, and a question may have ${most.toLocaleString("en")}. ` +
  "Shorten it, or use Check a text.";

const MODEL_FAILED = "The language model did not give a usable reply. Try again in a moment.";
const REFUSALS = {
  no_evidence: "Try other words, or look in the library for a document that covers it.",
  not_answered: "Read the nearest passages, or ask in other words.",
  budget: "That took too many steps. Ask a narrower question.",
  repeated_call: "The search went round in circles. Ask in other words.",
  tool_failed: "A tool that this needed did not work. Try again in a moment.",
  timeout: MODEL_FAILED,
  model_unavailable: MODEL_FAILED,
  invalid_output: MODEL_FAILED,
};
const NOT_FOUND = ["no_evidence", "not_answered"];

const WARNINGS = {
  partial_index: "The documents were still being indexed, so something may have been missed.",
  skipped_files: "A file that may bear on this could not be read in full. The library says which.",
  language: "These documents are mostly not in English, so answers may be less exact.",
  no_chat_model: "This is quoted, since no language model is set up to write.",
  no_judge: "quoth is running without one of its models, so answers are less exact.",
  index_rebuilt: "",
  part_unanswered: "", // the answer says so itself
};

const NAMING_FILES = ["sources_disagree", "several_documents", "other_document", "overtaken", "own_file"];
const OPERATORS_WORDS = /\bquoth [a-z]+|QUOTH_|--[a-z]|[a-z]_[a-z](?![\w/-]*\.\w)/; // but not a file's name

/** The sentences of a message that name no command, flag or setting. */
export const forReaders = (message) =>
  message
    .split(/(?<=[.!?])\s+/)
    .filter((sentence) => !OPERATORS_WORDS.test(sentence))
    .join(" ");

export const warningText = ({ code, message }) =>
  WARNINGS[code] ?? (NAMING_FILES.includes(code) ? message : forReaders(message));

export function refusalText({ reason, answer }) {
  if (reason === "invalid_input") return answer.split(/(?<=\.) (?=[A-Z])/)[0]; // the advice after it is for programs
  return (NOT_FOUND.includes(reason) && forReaders(answer)) || REFUSALS[reason] || answer;
}

/** Why a text or a grid was turned down. Only the server knows what is wrong with a file or a question. */
export function inputError({ code, message, cause }) {
  if (code === "too_large") return "That is too large to send. Paste its text instead, or send it in parts.";
  return (code === "invalid_request" && forReaders(cause)) || message;
}

export const STANDINGS = {
  doubtful: "Check it",
  failed: "Not asked",
  confirmed: "Marked right",
  corrected: "Corrected",
  wrong: "Marked wrong",
};

export const VERDICTS = { supported: "Supported", contradicted: "Contradicted", not_found: "Not found" };
const VERDICT_LOOKS = { supported: "sure", contradicted: "contradicted", not_found: "unfound" };

/** How a claim looks at a glance: its class, and the words over it. */
export function verdictOf({ verdict, needs_human_review: doubtful }) {
  if (doubtful && verdict !== "not_found") return [`${VERDICT_LOOKS[verdict]} doubted`, `${VERDICTS[verdict]}, but check it`];
  return [VERDICT_LOOKS[verdict], VERDICTS[verdict]];
}

/** How a reply looks at a glance: its class, and the words over it. */
export function outcomeOf(result) {
  const { status, reason, warnings, needs_human_review: doubtful } = result;
  if (result.verdict) return verdictOf(result);
  if (status !== "answered") return ["refused", NOT_FOUND.includes(reason) ? "No answer found" : "Not answered"];
  if (warnings.some(({ code }) => code === "sources_disagree")) return ["disagree", "The sources disagree"];
  return doubtful ? ["probable", "This may be it: check the source"] : ["sure", "Answer"];
}
