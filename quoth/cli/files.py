"""Writing a report or a picture to a file."""

from pathlib import Path

from quoth.errors import QuothError


def write_over(path: Path, content: str | bytes, mode: int = 0o600) -> None:
    """Write or replace a file in one step. By default only its owner may read it, since it has quotes."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # a pipe or a device
            path.write_bytes(data)
            return
        partial = path.resolve().with_name(f".{path.name}.partial")
        partial.unlink(missing_ok=True)
        partial.touch(mode)
        partial.write_bytes(data)
        partial.replace(path.resolve())
    except OSError as error:
        raise QuothError(f"Cannot write {path}: {error.strerror}. Choose another file.") from None
