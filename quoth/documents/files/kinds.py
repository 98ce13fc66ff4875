"""What a file's name says about it: which reader it takes, or why it is not read."""

import re
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

# This is stored in the index and sent to clients, so it leaves the command, with its path and versions, to the doctor.
HOW_TO_RECOGNISE = "Reading its text needs the 'ocr' extra. `quoth doctor` gives the command that installs it."
# The line before each message of a mailbox. It has a date or nothing at all, and a header follows it.
MAIL_SEPARATOR = (
    rb"From (?:[^\n]{0,300}?\b[A-Z][a-z]{2},? ++\w{1,3} ++\w{1,3} ++(?:\d{4} )?\d\d?:\d\d[^\n]*+|-? *+\r?)"
    rb"\n(?=[\w-]++:)"
)


class Format(NamedTuple):
    """A reader, by name, so that its libraries are imported only when a file needs them."""

    name: str
    module: str
    function: str
    binary: bool = False  # the reader takes bytes, not decoded text
    large: bool = False  # mostly pictures, so it may be larger than a text file
    may_be_scan: bool = False  # the reader also takes a `Recogniser`, or None
    has_title: bool = True  # otherwise its headings are only those of its parts

    @property
    def is_mail(self) -> bool:
        return self.module.startswith("mail.")


def _each(extensions: str) -> list[str]:
    return extensions.split()


def _large(name: str, module: str, function: str) -> Format:
    return Format(name, module, function, binary=True, large=True)


def _with_pictures(name: str, module: str, function: str) -> Format:
    return _large(name, module, function)._replace(may_be_scan=True)


_PICTURES = _each("png jpg jpeg tif tiff bmp webp")
_CODE = _each(
    "py pyi js mjs cjs jsx ts tsx vue svelte java kt kts scala groovy gradle c h cc cpp cxx hpp cs go rs swift m rb php"
    " pl lua r jl dart ex exs erl hs clj ml zig sh bash zsh fish ps1 bat sql css scss less xml toml ini cfg conf"
    " properties tf proto graphql cmake mk diff patch log"
)
_TEXT = Format("text", "text", "read_text")
_MAILBOX = _with_pictures("a mailbox", "mail.mailbox", "read_mailbox")
_FORMATS = {
    **dict.fromkeys(_each("md markdown mdown mkd qmd rmd"), Format("Markdown", "markdown", "read_markdown")),
    "mdx": Format("MDX", "markdown", "read_mdx"),
    **dict.fromkeys(_each("rst rest"), Format("reStructuredText", "restructured", "read_restructured")),
    **dict.fromkeys(_each("html htm xhtml"), Format("HTML", "webpage", "read_webpage", binary=True)),
    **dict.fromkeys(_each("srt vtt"), Format("subtitles", "subtitles", "read_subtitles")),
    **dict.fromkeys(_each("csv tsv tab psv"), Format("CSV", "delimited", "read_delimited")),
    **dict.fromkeys(_each("json jsonl ndjson jsonc geojson"), Format("JSON", "json_yaml", "read_json")),
    **dict.fromkeys(_each("yaml yml"), Format("YAML", "json_yaml", "read_yaml")),
    **dict.fromkeys(_CODE, Format("source code", "source_code", "read_code")),
    "canvas": Format("a canvas", "canvas", "read_canvas", has_title=False),
    **dict.fromkeys(_each("mhtml mht"), _large("a saved web page", "saved_page", "read_saved_page")),
    "ipynb": _large("a notebook", "notebook", "read_notebook"),
    "epub": _large("an EPUB book", "ebook", "read_ebook"),
    "rtf": _large("RTF", "office.rich_text", "read_rich_text"),
    "xls": _large("an Excel 97-2003 workbook", "office.old_sheets", "read_old_sheets"),
    **dict.fromkeys(_each("xlsx xlsm xltx"), _large("a workbook", "office.sheets", "read_sheets")),
    "pdf": _with_pictures("a PDF", "pdf.reader", "read_pdf"),
    "eml": _with_pictures("a mail", "mail.message", "read_message"),
    "emlx": _with_pictures("a mail", "mail.message", "read_apple_message"),
    **dict.fromkeys(_each("mbox mbx"), _MAILBOX),
    **dict.fromkeys(_each("docx docm dotx"), _with_pictures("a Word document", "office.word", "read_word")),
    **dict.fromkeys(_each("pptx pptm"), _with_pictures("a presentation", "office.slides", "read_slides")),
    **dict.fromkeys(
        _each("odt ott ods odp"), _with_pictures("an OpenDocument file", "office.open_document", "read_open_document")
    ),
    **dict.fromkeys(_PICTURES, _with_pictures("a picture", "pictures", "read_picture")),
}
_SAVE_AS = {
    **dict.fromkeys(_each("doc pages wpd"), "DOCX"),
    **dict.fromkeys(_each("xlsb numbers"), "XLSX"),
    **dict.fromkeys(_each("ppt pps ppsx"), "PPTX"),
    **dict.fromkeys(_each("mobi djvu xps ps one"), "PDF"),
    "msg": "EML",
}
_BINARY = frozenset(
    _each(
        "gif ico icns heic avif svg psd ai eps mp3 wav flac ogg m4a aac mp4 mov avi mkv"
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


def format_of(name: str, data: bytes = b"") -> Format:
    """The reader for a file. One of unknown kind is tried as plain text, unless its `data` begins like a mailbox."""
    name = name.rpartition("/")[2].lower().replace(".rst.txt", ".rst")  # as Sphinx publishes its sources
    by_name = {"makefile": "mk", "dockerfile": "mk", "mbox": "mbox"}  # Apple Mail exports a folder with an "mbox" in it
    form = _FORMATS.get(by_name.get(name, _extension(name)), _TEXT)
    return _MAILBOX if form is _TEXT and re.match(MAIL_SEPARATOR, data) else form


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
    if name == "table_of_contents":
        return "It is Apple Mail's index of a mailbox."
    if _extension(name) in _PICTURES and not ocr_installed():
        return f"It is a picture. {HOW_TO_RECOGNISE}"
    return "It is binary or a picture." if _extension(name) in _BINARY else None


def unsupported(name: str) -> str | None:
    """What to do with a document in a format that has no reader."""
    extension = _extension(name)
    return f"The .{extension} format is not read. Save it as {_SAVE_AS[extension]}." if extension in _SAVE_AS else None
