"""The layers of the settings: what is given, then `QUOTH_*`, the working directory's file, and the user's."""

import difflib
import os
import re
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from quoth.errors import QuothError
from quoth.settings.files import PREFIX, project_settings_path, read_settings, user_settings_path
from quoth.settings.model import Settings, checked_url, explain

# Kubernetes sets these for a service called quoth, quoth-db and so on.
_SERVICE_LINK = re.compile(r"(?:^|_)(?:service_(?:host|port)|port)(?:_|$)")
_LIKELY_MISSPELLING = 0.7  # difflib's ratio
_OLLAMA_PORT = 11434


class LoadedSettings(BaseSettings, Settings):
    """`Settings`, filled from the variables and the files too. `Settings` itself reads neither."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, enable_decoding=False, validate_default=False, frozen=True, protected_namespaces=()
    )

    @classmethod
    def settings_customise_sources(
        cls, settings_cls: type[BaseSettings], init_settings: PydanticBaseSettingsSource, *_: Any, **__: Any
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """The first that gives a setting wins."""
        return init_settings, *_layers().values()


def load_settings(**given: Any) -> Settings:
    """Settings from every source, with `given` on top. A value of None counts as not given."""
    given = {name: value for name, value in given.items() if value is not None}
    try:
        return LoadedSettings(**given)
    except ValidationError as error:
        name = error.errors()[0]["loc"][0]
        origins = (f" It is set in {origin}." for origin, layer in _layers().items() if name in layer())
        raise QuothError(explain(error, Settings, "setting") + ("" if name in given else next(origins, ""))) from None


def _layers() -> dict[str, PydanticBaseSettingsSource]:
    """Each source, by what an error calls it."""
    layers: dict[str, PydanticBaseSettingsSource] = {f"a {PREFIX}* variable": _Variables(LoadedSettings)}
    for path in (project_settings_path(), user_settings_path()):
        if path and path.is_file():
            layers[str(path)] = InitSettingsSource(LoadedSettings, read_settings(path))
    return layers | {"OLLAMA_HOST": _OllamaHost(LoadedSettings, {})}


class _Variables(EnvSettingsSource):
    """`QUOTH_*`. Other programs set such names too, so an unknown one is an error only if it is nearly a setting."""

    def __call__(self) -> dict[str, Any]:
        for variable, value in os.environ.items():
            name = variable.removeprefix(PREFIX).lower()
            if not variable.startswith(PREFIX) or not value.strip() or _SERVICE_LINK.search(name):
                continue
            close = difflib.get_close_matches(name, Settings.model_fields, 1, _LIKELY_MISSPELLING)
            if close and close != [name]:
                raise QuothError(f"Unknown setting '{name}'. Did you mean '{close[0]}'? It is set in {variable}.")
        return {name: value for name, value in super().__call__().items() if value.strip()}


class _OllamaHost(InitSettingsSource):
    """Ollama's own variable, read as Ollama reads it. One that is not valid matters only if Ollama is to be used."""

    def __call__(self) -> dict[str, Any]:
        host = os.environ.get("OLLAMA_HOST", "").strip(" \"'")
        if not host or "ollama_url" in self.current_state:
            return {}
        try:
            return {"ollama_url": checked_url(_ollama_url(host))}
        except ValueError:
            if self.current_state.get("model") or self.current_state.get("embedder"):
                raise QuothError("OLLAMA_HOST is not an address. Write it as host:port, or set ollama_url.") from None
            return {}


def _ollama_url(host: str) -> str:
    has_scheme = "://" in host
    if not has_scheme and host.count(":") > 1 and "[" not in host:
        host = f"[{host}]"
    parts = urlsplit(host if has_scheme else f"http://{host}")
    # The variable also tells the server where to listen, and "everywhere" is no address to call.
    name = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(parts.hostname, parts.hostname or "")
    port = parts.port or (None if has_scheme else _OLLAMA_PORT)
    user = "".join(parts.netloc.rpartition("@")[:2])
    netloc = user + (f"[{name}]" if ":" in name else name) + (f":{port}" if port else "")
    return parts._replace(netloc=netloc).geturl()
