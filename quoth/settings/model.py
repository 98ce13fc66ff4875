"""The settings, their limits and their defaults."""

import difflib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_cache_path, user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    model_validator,
)

from quoth.errors import QuothError

_SPELLINGS = {"quoted": "quote", "written": "write", "en": "english"}


def _as_choice(value: Any) -> Any:
    return _SPELLINGS.get(value.strip().lower(), value.strip().lower()) if isinstance(value, str) else value


def _as_number(value: Any) -> Any:
    return re.sub(r"^\s*(\d+),(\d{1,2})\s*$", r"\1.\2", value) if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _as_tokens(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    pairs = [pair.partition(":") for pair in _as_list(value)]
    if not all(owner and token for owner, _, token in pairs):
        raise ValueError("write it as owner:token,owner:token")
    return {owner: token for owner, _, token in pairs}


def checked_url(value: str) -> str:
    """The address with no slash at its end. Raises `ValueError` unless it is a whole HTTP one."""
    # The Ollama client silently swaps an address it cannot parse for localhost.
    parts = urlsplit(value.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write it as http://host:port")
    return value.strip().rstrip("/")


def _outermost(named: Any) -> list[Path]:
    """The corpus's folders, less any that lies in another. Empty if `named` is not several paths."""
    if isinstance(named, str) and not os.path.exists(os.path.expanduser(named)):  # noqa: PTH110, PTH111 (they never raise)
        named = [part for part in named.split(os.pathsep) if part] if os.pathsep in named else None
    if not isinstance(named, list | tuple) or not all(isinstance(each, str | os.PathLike) for each in named):
        return []
    paths = {Path(each).expanduser().resolve() for each in named}
    return sorted(path for path in paths if paths.isdisjoint(path.parents))


Choice = BeforeValidator(_as_choice)
Number = Annotated[float, BeforeValidator(_as_number), Field(allow_inf_nan=False)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
Url = Annotated[str, AfterValidator(checked_url)]
Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


class Options(BaseModel):
    """The settings that one turn may choose for itself."""

    model_config = ConfigDict(extra="forbid", frozen=True, protected_namespaces=())

    retrieval: Annotated[Literal["prefix", "tool", "off"], Choice] = Field(
        "prefix",
        description="When to search: before planning (prefix), only if the planner asks (tool), or never (off).",
    )
    style: Annotated[Literal["quote", "write"], Choice] = Field(
        "quote", description="Quote the sources, or have the chat model write checked prose over the quotes."
    )
    length: Annotated[Literal["auto", "brief", "full"], Choice] = Field(
        "auto", description="Quote as much as the question needs, one sentence, or whole passages."
    )
    strictness: Number = Field(
        0.5,
        ge=0,
        le=1,
        description="How sure quoth must be to answer. At 0 it answers most, and at 1 only when very sure.",
    )
    consult: Annotated[Literal["unsure", "always"], Choice] = Field(
        "unsure", description="Whether the chat model is asked only when quoth is unsure, or decides every step."
    )
    files: Names = Field((), max_length=100, description="Answer only from these files or folders of the corpus.")


class Settings(Options):
    """Everything that can be set by a flag, a `QUOTH_*` variable, a settings file or `build_graph`."""

    corpus: Location = Field(default_factory=Path.cwd, description="The folder or file to answer from, or several.")
    home: Location = Field(
        default_factory=lambda: user_data_path("quoth"), description="Where threads, memory and indexes are kept."
    )
    owner: str = Field("local", min_length=1, max_length=200, description="Whose threads and memory are used.")
    include: Names = Field((), description="If given, only files matching these gitignore-style patterns are read.")
    exclude: Names = Field((), description="Files matching these patterns are not read.")

    language: Annotated[Literal["auto", "english", "multilingual"], Choice] = Field(
        "auto", description="Which models are used. With auto, the language of the documents decides."
    )
    judge: bool = Field(
        True, description="Whether the judge and the checker are used. Without them quoth is quicker and less exact."
    )
    embedder: str | None = Field(None, description="An Ollama embedding model to use in place of the built-in one.")
    models_dir: Location | None = Field(None, description="A folder to take the encoders from, with no download.")
    cache_dir: Location = Field(
        default_factory=lambda: user_cache_path("quoth"), description="Where the built encoders are kept."
    )
    cpu_threads: int | None = Field(
        None, ge=1, le=256, description="Threads for the encoders. If unset, one for each core, up to 8."
    )

    passages: int = Field(5, ge=1, le=20, description="Passages kept from one search.")
    max_steps: int = Field(6, ge=0, le=50, description="Tool calls in one turn.")
    history_turns: int = Field(6, ge=0, le=50, description="Earlier turns that a planner sees.")
    scratchpad_chars: int = Field(24_000, ge=2_000, description="Characters of evidence that one turn may hold.")
    question_chars: int = Field(2_000, ge=10, le=100_000, description="The longest question accepted.")
    check_chars: int = Field(50_000, ge=1_000, le=1_000_000, description="The longest text that is checked.")
    grid_cells: int = Field(10_000, ge=1, le=200_000, description="The most cells, rows times columns, in a grid.")
    tool_timeout: Number = Field(20.0, gt=0, description="Seconds that one tool call may take.")
    tool_output_chars: int = Field(6_000, ge=100, description="Characters kept from one tool call.")
    trusted_tools: Names = Field((), description="Tools whose arguments may hold words that the user did not type.")

    model: str | None = Field(
        None, description="A chat model of Ollama's, such as llama3.2, or of the server at openai_url."
    )
    ollama_url: Url = Field("http://127.0.0.1:11434", description="Where Ollama listens; `OLLAMA_HOST` if that is set.")
    openai_url: Url | None = Field(None, description="An OpenAI-compatible server to ask in place of Ollama.")
    openai_key: str | None = Field(None, repr=False, description="That server's API key, if it needs one.")
    tool_calls: Annotated[Literal["auto", "native", "json"], Choice] = Field(
        "auto", description="How the chat model gives its decision."
    )
    temperature: Number = Field(0.0, ge=0, le=2, description="The chat model's sampling temperature.")
    top_k: int | None = Field(None, ge=1, description="The chat model's top-k sampling.")
    top_p: Number | None = Field(None, gt=0, le=1, description="The chat model's nucleus sampling.")
    output_tokens: int = Field(384, ge=8, description="The longest reply from the chat model.")
    context_tokens: int = Field(4_096, ge=512, description="The chat model's context window.")
    model_timeout: Number = Field(120.0, gt=0, description="Seconds that one chat-model call may take.")

    preference_days: Number = Field(365.0, gt=0, description="Days that a preference is remembered.")
    episode_days: Number = Field(30.0, gt=0, description="Days that a past episode is remembered.")
    max_episodes: int = Field(50, ge=0, le=1_000, description="Past episodes kept for each owner.")
    trace_file: Location | None = Field(None, description="A file to append OpenTelemetry spans to, as JSON lines.")

    wikipedia: bool = Field(False, description="Look on Wikipedia when the corpus has no answer.")
    wikipedia_url: Url = Field("https://en.wikipedia.org/w/api.php", description="The MediaWiki API to ask.")
    wikipedia_contact: str | None = Field(
        None, pattern=r"^[ -~]{1,200}$", description="Your email address or URL, which Wikimedia asks clients to send."
    )

    chroma_url: Url | None = Field(None, description="A Chroma server to keep the vectors in.")
    chroma_token: str | None = Field(None, repr=False, description="That server's token.")
    chroma_tenant: str | None = Field(None, min_length=1, description="Its tenant, if not the default one.")
    chroma_database: str | None = Field(None, min_length=1, description="Its database, if not the default one.")
    chroma_ca_file: Location | None = Field(None, description="The certificate of its private authority, as PEM.")
    postgres_url: str | None = Field(
        None, repr=False, description="A PostgreSQL database for threads, memory, locks and keywords."
    )
    corpus_name: str | None = Field(
        None, min_length=1, description="The name that replicas know the corpus by; its path if unset."
    )
    store_timeout: Number = Field(5.0, gt=0, description="Seconds to wait for PostgreSQL or a Chroma server.")

    api_tokens: Annotated[dict[str, str], BeforeValidator(_as_tokens)] = Field(
        default_factory=dict, repr=False, description="Each owner's token for `quoth serve`: owner:token,owner:token."
    )
    allowed_hosts: Names = Field((), description="Host names, besides loopback, that `quoth serve` answers to.")
    max_body_bytes: int = Field(65_536, ge=1_024, description="The largest HTTP request body.")
    requests_per_minute: int = Field(600, ge=1, description="HTTP requests that one owner may make in a minute.")
    max_queue: int = Field(32, ge=1, description="Questions that may run or wait at once in `quoth serve`.")

    _several: tuple[Path, ...] = PrivateAttr(())

    @model_validator(mode="wrap")
    @classmethod
    def _join_folders(cls, values: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """Of several folders, `corpus` is the one that holds them all, so `corpus / source` is always the file."""
        if not (folders := _outermost(values.get("corpus") if isinstance(values, dict) else None)):
            return validate(values)
        if len({folder.anchor for folder in folders}) > 1:
            raise QuothError("The corpus's folders are on different drives. Name folders of one drive.")
        settings = validate({**values, "corpus": os.path.commonpath(folders)})
        settings._several = tuple(folders)
        return settings

    @property
    def folders(self) -> tuple[Path, ...]:
        """The folders, or single files, that are read."""
        return self._several or (self.corpus,)

    @property
    def corpus_key(self) -> str:
        """What an index and a thread record as their corpus."""
        return self.corpus_name or ", ".join(map(str, self.folders))

    def check_corpus(self) -> None:
        """Raise `QuothError` for a folder that is missing, unless there is a shared index to answer from."""
        for folder in self.folders:
            if not (self.postgres_url or folder.exists()):
                raise QuothError(f"The corpus {folder} does not exist. Give the full path of a folder of documents.")

    def for_turn(self, chosen: Mapping[str, Any]) -> Options:
        """These settings with one turn's choices over them. Raises `ValidationError` for a bad choice."""
        return Options.model_validate({**{name: getattr(self, name) for name in Options.model_fields}, **chosen})


def explain(error: ValidationError, model: type[BaseModel], noun: str) -> str:
    """The first fault in one line. The value is left out, since it may be a secret."""
    fault = error.errors()[0]
    name = str(fault["loc"][0])
    if fault["type"] not in ("extra_forbidden", "invalid_key"):
        return f"The {noun} '{name}' is not valid: {fault['msg'].removeprefix('Value error, ')}."
    if close := difflib.get_close_matches(name, model.model_fields, n=1):
        return f"Unknown {noun} '{name}'. Did you mean '{close[0]}'?"
    return f"Unknown {noun} '{name}'. Remove it, or use one of: {', '.join(model.model_fields)}."
