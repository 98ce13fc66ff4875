"""Settings files: where they are, how they are read, and what one in the working directory may not set."""

import ipaddress
import tomllib
from pathlib import Path
from types import MappingProxyType
from typing import Any
from urllib.parse import parse_qs, urlsplit

from platformdirs import user_config_path

from quoth.decoding import NotTextError, decode
from quoth.errors import QuothError

PREFIX = "QUOTH_"
PATHS = ("corpus", "home", "models_dir", "cache_dir", "trace_file", "chroma_ca_file")
# A file in the working directory may be a stranger's: it cannot send text out, write to a file of its choosing,
# supply the models, let anyone in, or choose whom we trust and whose account we use.
ADDRESSES = ("ollama_url", "openai_url", "chroma_url", "postgres_url", "wikipedia_url")
USER_ONLY = (
    *("wikipedia", "trusted_tools", "api_tokens", "allowed_hosts", "trace_file", "models_dir", "cache_dir"),
    *("openai_key", "chroma_token", "chroma_ca_file"),
)


def user_settings_path() -> Path:
    """The user's own settings file, which need not exist."""
    return user_config_path("quoth") / "quoth.toml"


def project_settings_path() -> Path | None:
    """The working directory's settings file, if it has one."""
    return next((path for name in ("quoth.toml", "pyproject.toml") if (path := Path.cwd() / name).is_file()), None)


def read_settings(path: Path) -> dict[str, Any]:
    """A file's settings, with its paths made absolute. Raises `QuothError` for one that the file may not set."""
    values = {name.lower().replace("-", "_"): _value(name, value, path) for name, value in _table(path).items()}
    for name, value in values.items():
        forbidden = (name in USER_ONLY and value) or (name in ADDRESSES and not _stays_here(str(value)))
        if forbidden and path != user_settings_path():
            raise QuothError(
                f"{path} sets '{name}', which a file in the working directory may not do. "
                f"Set {PREFIX}{name.upper()} instead, or move it to {user_settings_path()}."
            )
    return values


def is_loopback(host: str | None) -> bool:
    """Whether a host name or address means this machine."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _stays_here(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    # PostgreSQL takes further hosts from a comma-separated list and from the query.
    redirected = "," in parts.netloc or {"host", "hostaddr", "service"} & parse_qs(parts.query).keys()
    return is_loopback(parts.hostname) and not redirected and parts.netloc.count("@") <= 1


def _table(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        if path.name == "pyproject.toml" and b"quoth" not in data.replace(b"\0", b""):
            return {}  # another project's, and none of our business if it is broken
        table = tomllib.loads(decode(data))
    except OSError as error:
        raise QuothError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    except NotTextError:
        raise QuothError(f"{path} is not text. Save it as plain text, or remove it.") from None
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
    return table


def _value(name: str, value: Any, path: Path) -> Any:
    if isinstance(value, dict):
        return MappingProxyType(value)  # pydantic-settings would merge two layers' dicts, and so keep revoked tokens
    if name.lower().replace("-", "_") not in PATHS:
        return value
    if isinstance(value, list):
        return [_value(name, each, path) for each in value]
    return path.parent / Path(value).expanduser() if isinstance(value, str) else value
