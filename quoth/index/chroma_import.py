"""Importing Chroma without letting the working directory or the environment configure it."""

import gc
import sys
import threading
from pathlib import Path
from typing import Any

# Chroma reads ./.env and variables with such general names as MIGRATIONS, and raises at a value it does not like.
_ISOLATED: dict[str, Any] = {"_env_file": None, "_env_prefix": "\0"}

_importing = threading.Lock()


def import_chroma() -> None:
    """Import Chroma, intercepting the default settings that it makes meanwhile. It has no switch for that."""
    with _importing:
        if "chromadb" in sys.modules:
            return
        from pydantic_settings import BaseSettings

        def isolated(self: BaseSettings, *args: Any, **values: Any) -> None:
            original(self, *args, **(_ISOLATED | values if type(self).__module__ == "chromadb.config" else values))

        original, collecting = BaseSettings.__init__, gc.isenabled()
        BaseSettings.__init__ = isolated  # type: ignore[method-assign, assignment]
        gc.disable()  # the import makes little garbage, and looking for some slows it
        try:
            import chromadb  # noqa: F401
        finally:
            BaseSettings.__init__ = original  # type: ignore[method-assign]
            if collecting:
                gc.enable()


def embedded_client(folder: Path) -> Any:
    """A client of the Chroma in this folder, with telemetry off."""
    import_chroma()
    import chromadb
    from chromadb.config import Settings

    return chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False, **_ISOLATED))
