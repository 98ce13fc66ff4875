"""How a passage or a text is stored: as JSON behind a checksum.

SQLite does not notice a changed byte inside a value, and that would be a false quote.
"""

import json
import zlib
from typing import Any

from quoth.index.stores import DamagedError

_COMPRESSED = b"x"  # how zlib's output starts, and JSON never does
_WORTH_COMPRESSING = 1_500  # bytes


def packed(value: object, *, compress: bool = False) -> bytes:
    """The value as it is stored. Compression is for rows, whose empty cells would fill the index."""
    data = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="surrogatepass")
    if compress and len(data) > _WORTH_COMPRESSING:
        data = zlib.compress(data, 1)
    return zlib.crc32(data).to_bytes(4) + data


def unpacked(body: object) -> Any:
    """The reverse of `packed`."""
    return json.loads(json_of(body))


def json_of(body: object) -> str:
    """A stored value's JSON. Raises `DamagedError` if it is not what was written."""
    if not isinstance(body, bytes) or zlib.crc32(data := body[4:]).to_bytes(4) != body[:4] or not data:
        raise DamagedError("a stored text has changed")
    return (zlib.decompress(data) if data.startswith(_COMPRESSED) else data).decode(errors="surrogatepass")
