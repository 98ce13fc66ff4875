"""What a file's name says about it: which reader it takes, or why it is not read."""

import re
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple


class Format(NamedTuple):
    """A reader, by name, so that its libraries are imported only when a file needs them."""

    name: str
    module: str
    function: str
    binary: bool = False  # the reader takes bytes, not decoded text
    large: bool = False  # mostly pictures, so it may be larger than a text file
    may_be_scan: bool = False  # the reader also takes a `Recogniser`, or None


def _each(extensions: str) -> list[str]:
    return extensions.split()


_CODE = _each(
    "py pyi js mjs cjs jsx ts tsx vue svelte java kt kts scala groovy gradle c h cc cpp cxx hpp cs go rs swift m rb php"
    " pl lua r jl dart ex exs erl hs clj ml zig sh bash zsh fish ps1 bat sql css scss less xml toml ini cfg conf"
    " properties tf proto graphql cmake mk diff patch log"
)
_TEXT = Format("text", "text", "read_text")
_FORMATS = {
    **dict.fromkeys(_each("md markdown mdown mkd qmd rmd"), Format("Markdown", "markdown", "read_markdown")),
    "mdx": Format("MDX", "markdown", "read_mdx"),
    **dict.fromkeys(_each("rst rest"), Format("reStructuredText", "restructured", "read_restructured")),
    **dict.fromkeys(_each("html htm xhtml"), Format("HTML", "webpage", "read_webpage")),
    **dict.fromkeys(_each("csv tsv tab psv"), Format("CSV", "delimited", "read_delimited")),
    **dict.fromkeys(_each("json jsonl ndjson jsonc geojson"), Format("JSON", "structured", "read_json")),
    **dict.fromkeys(_each("yaml yml"), Format("YAML", "structured", "read_yaml")),
    **dict.fromkeys(_CODE, Format("source code", "structured", "read_code")),
    "ipynb": Format("a notebook", "notebook", "read_notebook", binary=True, large=True),
    "pdf": Format("a PDF", "pdf.reader", "read_pdf", may_be_scan=True, binary=True, large=True),
    "docx": Format("a Word document", "word", "read_word", binary=True, large=True),
    **dict.fromkeys(_each("pptx pptm"), Format("a presentation", "slides", "read_slides", binary=True, large=True)),
    **dict.fromkeys(_each("xlsx xlsm"), Format("a workbook", "sheets", "read_sheets", binary=True, large=True)),
}
_SAVE_AS = {
    **dict.fromkeys(_each("doc docm odt rtf pages wpd"), "DOCX"),
    **dict.fromkeys(_each("xls xlsb ods numbers"), "XLSX"),
    **dict.fromkeys(_each("ppt pps odp"), "PPTX"),
    **dict.fromkeys(_each("epub mobi djvu xps ps msg eml mht mhtml one"), "PDF"),
}
_BINARY = frozenset(
    _each(
        "png jpg jpeg gif bmp ico icns webp tif tiff heic avif svg psd ai eps mp3 wav flac ogg m4a aac mp4 mov avi mkv"
        " webm ttf otf woff woff2 eot zip gz tgz bz2 xz zst 7z rar tar jar whl egg deb rpm dmg iso exe dll so dylib o a"
        " lib class pyc pyo pyd wasm mo bin db sqlite sqlite3 db-wal db-shm sqlite-wal sqlite-shm sqlite3-wal"
        " sqlite3-shm pkl pickle npy npz parquet onnx safetensors pt gguf h5 inv"
    )
)
_KEY_FILE = re.compile(
    r".*\.(?:pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|gpg|pgp|crt|cer|der|env|tfvars|tfstate)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?(?:\.pub)?"
    r"|(?:credentials|secrets?|client_secret.*|service[-_]account.*)\.(?:json|ya?ml|toml|ini)|credentials|quoth\.toml"
)
_GENERATED = re.compile(
    r".*\.(?:lock|min\.js|min\.css|js\.map|css\.map)|package-lock\.json|pnpm-lock\.yaml|go\.sum|searchindex\.js"
)
_LEFTOVER = re.compile(r"~\$.*|.*(?:~|\.tmp|\.swp|\.bak|\.crdownload)|#.*#|desktop\.ini")


def _extension(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def format_of(name: str) -> Format:
    """The reader for a file. One of unknown kind is tried as plain text."""
    name = name.rpartition("/")[2].lower().replace(".rst.txt", ".rst")  # as Sphinx publishes its sources
    return _FORMATS.get("mk" if name in ("makefile", "dockerfile") else _extension(name), _TEXT)


@cache
def ocr_installed() -> bool:
    """Whether the `ocr` extra is there to read scans."""
    return find_spec("rapidocr") is not None


def not_a_document(name: str) -> str | None:
    """Why nobody would want this file read, if so."""
    name = name.lower()
    if _KEY_FILE.fullmatch(name):
        return "It may hold keys or secrets."
    if _LEFTOVER.fullmatch(name):
        return "It is a lock, backup or temporary file."
    if _GENERATED.fullmatch(name):
        return "It is a lock file or generated code."
    return "It is binary or a picture." if _extension(name) in _BINARY else None


def unsupported(name: str) -> str | None:
    """What to do with a document in a format that has no reader."""
    extension = _extension(name)
    return f"The .{extension} format is not read. Save it as {_SAVE_AS[extension]}." if extension in _SAVE_AS else None
