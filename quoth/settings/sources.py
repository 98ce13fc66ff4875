"""Filling the settings: flags, then `QUOTH_*`, then the working directory's file, then the user's."""

import codecs
import ipaddress
import os
import re
import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from platformdirs import user_config_path
from pydantic import ValidationError

from quoth.errors import QuothError
from quoth.settings.model import Settings, explain

PREFIX = "QUOTH_"
PATHS = ("corpus", "home", "models_dir", "cache_dir", "trace_file")
ADDRESSES = ("ollama_url", "chroma_url", "postgres_url", "wikipedia_url")
# A file in the working directory may be a stranger's: it cannot send text out, write to a file
# of its choosing, supply the models or let anyone in.
USER_ONLY = ("wikipedia", "trusted_tools", "api_tokens", "allowed_hosts", "trace_file", "models_dir", "cache_dir")


def load_settings(**given: Any) -> Settings:
    """Settings from every source, with `given` on top. A value of None counts as not given."""
    values: dict[str, Any] = {}
    for origin, layer in (_user_file(), _project_file(), _environment()):
        # Checked layer by layer, so that the error can say where the bad value stands.
        _validated(layer, f" It is set in {origin}.")
        values |= layer
    return _validated(values | {name: value for name, value in given.items() if value is not None}, "")


def user_settings_path() -> Path:
    """The user's own settings file, which need not exist."""
    return user_config_path("quoth") / "quoth.toml"


def is_loopback(host: str | None) -> bool:
    """Whether a host name or address means this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _validated(values: dict[str, Any], where: str) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise QuothError(explain(error, Settings, "setting") + where) from None


def _environment() -> tuple[str, dict[str, Any]]:
    named = {name: value for name, value in os.environ.items() if name.startswith(PREFIX) and value.strip()}
    return f"a {PREFIX}* variable", {name.removeprefix(PREFIX).lower(): value for name, value in named.items()}


def _user_file() -> tuple[str, dict[str, Any]]:
    path = user_settings_path()
    return str(path), _read(path) if path.is_file() else {}


def _project_file() -> tuple[str, dict[str, Any]]:
    path = next((path for name in ("quoth.toml", "pyproject.toml") if (path := Path.cwd() / name).is_file()), None)
    if path is None or path == user_settings_path():
        return "", {}
    values = _read(path)
    for name, value in values.items():
        if (name in USER_ONLY and value) or (name in ADDRESSES and not _stays_here(str(value))):
            raise QuothError(
                f"{path} sets '{name}', which a file in the working directory may not do. "
                f"Set {PREFIX}{name.upper()} instead, or move it to {user_settings_path()}."
            )
    return str(path), values


def _stays_here(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    # PostgreSQL takes further hosts from a comma-separated list and from the query.
    redirected = "," in parts.netloc or {"host", "hostaddr", "service"} & parse_qs(parts.query).keys()
    return is_loopback(parts.hostname) and not redirected and parts.netloc.count("@") <= 1


def _read(path: Path) -> dict[str, Any]:
    try:
        text = _decode(path.read_bytes())
        if path.name == "pyproject.toml" and "quoth" not in text:
            return {}
        table = tomllib.loads(text)
    except OSError as error:
        raise QuothError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    except tomllib.TOMLDecodeError as error:
        raise QuothError(
            f"{path} is not valid TOML: {error}. Put text in straight quotes, and Windows paths in single ones."
        ) from None
    if path.name == "pyproject.toml" or isinstance(table.get("tool"), dict):
        table = table.get("tool", {}).get("quoth", {})
    elif list(table) == ["quoth"]:
        table = table["quoth"]
    if not isinstance(table, dict):
        raise QuothError(f"The quoth entry in {path} is not a table. Write the settings under [tool.quoth].")
    values = {name.lower().replace("-", "_"): value for name, value in table.items()}
    for name in PATHS:
        if isinstance(values.get(name), str):
            values[name] = path.parent / Path(values[name]).expanduser()
    return values


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return re.sub(r"\r\n?", "\n", text)
