"""A case: a question, and what a right reply to it looks like."""

import difflib
import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from quoth.errors import QuothError
from quoth.evals.matching import Matcher, as_number, words
from quoth.settings import Options
from quoth.settings.model import explain

_SPELLINGS = {"answered": "answer", "refused": "refuse", "refusal": "refuse", "normalized": "normalised"}
_LABELS = ("sources", "within", "phrases", "gist", "number", "answer")


def _as_choice(value: Any) -> Any:
    return _SPELLINGS.get(value.strip().lower(), value.strip().lower()) if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_figure(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if (number := as_number(value)) is None:
        raise ValueError("write it as 1234.5")
    return float(number)


def _as_source(path: str) -> str:
    return path.strip().replace("\\", "/").removeprefix("./")


def _with_words(text: str) -> str:
    if not words(text):
        raise ValueError("it has no word or number to look for")
    return text


OneOrMore = BeforeValidator(_as_list)
Source = Annotated[str, AfterValidator(_as_source)]
Wording = Annotated[str, AfterValidator(_with_words)]


class Case(BaseModel):
    """Only `question` is required. Wherever a list goes, one value may stand for it."""

    model_config = ConfigDict(extra="allow", frozen=True, coerce_numbers_to_str=True)

    question: str
    id: str = ""
    kind: str = ""
    note: Any = None
    history: Annotated[list[str], OneOrMore] = []
    history_options: Annotated[list[dict[str, Any]], OneOrMore] = []
    options: dict[str, Any] = {}
    expect: Annotated[Literal["answer", "refuse", "any"], BeforeValidator(_as_choice)] = "answer"
    sources: Annotated[list[Annotated[list[Source], OneOrMore, Field(min_length=1)]], OneOrMore] = []
    within: Annotated[list[Source], OneOrMore] = []
    phrases: Annotated[list[Annotated[list[Wording], OneOrMore, Field(min_length=1)]], OneOrMore] = []
    gist: Annotated[list[Wording], OneOrMore] = []
    number: Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_as_figure)] | None = None
    answer: Annotated[list[Wording], OneOrMore] = []
    wrong: Annotated[list[Wording], OneOrMore] = []
    match: Annotated[Matcher, BeforeValidator(_as_choice)] = "normalised"
    tool: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, given: Any) -> Any:
        """An empty value is no value, and an answer that is a number is matched as one."""
        if not isinstance(given, Mapping):
            return given
        kept = {str(key).strip().lower(): value for key, value in given.items() if value not in (None, "", [])}
        for key in sorted(kept.keys() - cls.model_fields.keys()):
            # Other keys are the user's own, but a misspelt label would leave a case that checks nothing.
            if close := difflib.get_close_matches(key, cls.model_fields, n=1, cutoff=0.8):
                raise ValueError(f"Unknown key {key!r}. Did you mean '{close[0]}'?")
        if isinstance(kept.get("answer"), int | float) and "phrases" not in kept:
            kept.setdefault("match", "numeric")
        return kept

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.expect == "refuse" and (labels := [name for name in _LABELS if getattr(self, name) not in (None, [])]):
            raise ValueError(f"A case that expects a refusal cannot have '{labels[0]}'. Remove one of the two.")
        wanted = [*self.answer, *(phrase for group in self.phrases for phrase in group)]
        if self.match == "numeric" and (unfit := [text for text in wanted if as_number(text) is None]):
            raise ValueError(f"The numeric matcher cannot look for {unfit[0][:40]!r}. Write it as 1234.5.")
        if self.history_options and len(self.history_options) != len(self.history):
            raise ValueError("'history_options' must have an entry for each question of 'history'. Give {} for none.")
        try:
            for options in (*self.history_options, self.options):
                Options.model_validate(options)
        except ValidationError as error:
            raise ValueError(explain(error, Options, "option")) from None
        return self

    @property
    def labels_content(self) -> bool:
        """Whether it says what the answer is, and not only where."""
        return bool(self.phrases or self.gist or self.answer) or self.number is not None


def checked_cases(entries: Iterable[tuple[str, Any]]) -> list[Case]:
    """Each entry, given with its place for the error message, as a case with an id and a kind."""
    cases: dict[str, Case] = {}
    repeats: Counter[str] = Counter()
    for place, entry in entries:
        case = _checked(entry, place)
        if case.id in cases:
            raise QuothError(f"{place}: The id {case.id!r} is used twice. Give each case its own.")
        name = case.id or _digest(case)
        repeats[name] += 1
        name += f"-{repeats[name]}" if repeats[name] > 1 else ""
        cases[name] = case.model_copy(update={"id": name, "kind": case.kind.strip() or case.expect})
    return list(cases.values())


def first_of_each_kind(cases: Sequence[Case], limit: int | None) -> list[Case]:
    """At most `limit` cases of a kind, in their order."""
    if limit is not None and limit < 1:
        raise QuothError(f"A limit of {limit} leaves no case to ask. Give 1 or more.")
    seen: Counter[str] = Counter()
    kept = []
    for case in cases:
        seen[case.kind] += 1
        if limit is None or seen[case.kind] <= limit:
            kept.append(case)
    return kept


def _checked(entry: Any, place: str) -> Case:
    if not isinstance(entry, Mapping | Case):
        raise QuothError(f"""{place}: A case must be an object, such as {{"question": "...", "phrases": "..."}}.""")
    try:
        return Case.model_validate(entry)
    except ValidationError as error:
        fault = error.errors()[0]
        problem = explain(error, Case, "key") if fault["loc"] else fault["msg"].removeprefix("Value error, ")
        raise QuothError(f"{place}: {problem}") from None


def _digest(case: Case) -> str:
    """An id that stays the same when cases are added or reordered, so that two runs can be compared."""
    asked = json.dumps([case.history, case.question, case.options, *case.history_options], sort_keys=True, default=str)
    return hashlib.sha256(asked.encode()).hexdigest()[:8]
