"""Hiding Markdown's inline markup.

markdown-it does not say where an inline token stands, and a quote needs that, so the markup is blanked out in place.
The tests hold the result to markdown-it's own.
"""

import html
import re
from collections.abc import Container
from functools import partial

from quoth.documents.cutting.sentences import BREAK, HIDDEN, hidden, visible
from quoth.documents.structure.inline import script

_HTML_TAGS = (
    "a|abbr|article|aside|b|big|blockquote|br|caption|center|cite|code|col|colgroup|dd|del|details|div|dl|dt|em"
    "|figcaption|figure|font|h[1-6]|hr|i|iframe|img|ins|kbd|li|mark|ol|p|picture|pre|q|s|samp|section|small|source|span"
    "|strike|strong|sub|summary|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul|var|video|wbr"
)
_PARTING_TAG = re.compile(r"</?(?:br|p|li|tr|div|d[dt]|h[1-6]|summary)\b|<(t[dh])\b", re.IGNORECASE)
_ATTRIBUTES = r"""(?:\s++[\w:.@-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\{(?:[^{}]|\{[^{}]*+\})*+\}|[^\s<>]++))?)"""
_HIDING = (
    r"""(?:hidden(?![\w-])|style\s*+=\s*+["']?[^<>"']{0,200}?(?:display: ?none|visibility: ?hidden|line-through))"""
)
_TAG_NAME = re.compile(r"</?[\w.-]++>?")
_SURELY_A_TAG = re.compile(r"""^<(?:hr|img|col|source|wbr|input)\b|=\s*+["'{]|/>$""", re.IGNORECASE)
# What is taken as it stands, or not at all. `<name>` stays: in prose it is a placeholder more often than a tag.
_LITERAL = re.compile(
    r"(?=[\\`<&])(?:(?P<escape>\\[!-/:-@\[-`{-~\n])"
    r"|(?<!`)(?P<ticks>`{1,9}+)(?!`)(?P<code>[\s\S]{1,2000}?)(?<!`)(?P=ticks)(?!`)"
    r"|<(?P<address>[a-zA-Z][\w+.-]{1,31}:[^\s<>]*+|[\w.+-]++@[\w.-]++)>"
    r"|<(?P<script>su[bp])\b[^<>]{0,200}+>(?P<small>(?:[^<]|<(?!/?su[bp]\b)){1,200}+)</(?P=script)>"
    r"|<(?P<struck>s|del|strike)(?:\s[^<>]{0,200}+)?>(?:[^<]|<(?!/?(?P=struck)\b)){0,2000}+</(?P=struck)>"
    rf"|<(?P<unshown>span|div|p)(?:(?!\s++{_HIDING}){_ATTRIBUTES}){{0,20}}+\s++{_HIDING}[^<>]{{0,200}}+>"
    r"(?:[^<]|<(?!/?(?P=unshown)\b)){0,2000}+</(?P=unshown)>"
    r"|(?P<entity>&#?\w{1,32};)"
    r"|<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->"
    rf"|</?(?i:{_HTML_TAGS}){_ATTRIBUTES}*+\s*+/?>|<[\w.-]++{_ATTRIBUTES}*=[^<>]*+>|</[\w.-]++>|<[\w.-]++\s*+/>)"
)
_TARGET = r"""\(\s*+(?:<[^<>\n]*+>|(?:[^()\s]++|\([^()]*+\))*+)(?:\s++(?:"[^"]*+"|'[^']*+'))?\s*+\)"""
_LABEL = r"(?:[^\[\]]++|\[[^\[\]]*+\])*+"
LINK = re.compile(rf"(!?\[)({_LABEL})(\](?:{_TARGET}|\[([^\[\]]*+)\])?)")
_WIKI_LINK = re.compile(r"(\[\[(?:[^\[\]|\n]++\|)?)([^\[\]\n]++)(\]\])")
_EMPHASIS = re.compile(
    r"(\*{1,3}+|(?<![^\W_])_{1,3}+)(?=\S)((?:(?!\1)[\s\S]|(?<=[^\W_])_(?=[^\W_])){1,1000}+)"
    r"(?<=\S)(\1(?:(?<!_)|(?![^\W_])))"
)
_STRUCK = re.compile(r"~~(?=[^\s~])(?:[^~]|~(?!~)){1,2000}+(?<=\S)~~")
_HIGHLIGHT = re.compile(r"(?<![\w=])(==)(?=[^\s=])([^=\n]{1,500}+)(?<=\S)(==)(?![\w=])")
_EMBED = re.compile(r"!\[\[[^\[\]\n]++\]\]")
_FOOTNOTE_MARK = re.compile(r"\[\^(\d{1,3})\]")
_HARD_BREAK = re.compile(r"  \n")
# Stand-ins that keep a literal mark from being read as markup. Noncharacters, so no document has them.
_MARKS = "*_~[]()="
_SHIELD = str.maketrans({mark: chr(0xFDD0 + index) for index, mark in enumerate(_MARKS)})
_SHIELDED = re.compile("[\ufdd0-\ufdd7]")
_ANY_MARKUP = re.compile(r"[\\`<&*_~=\[]")


def hide_markup(source: str, references: Container[str] = ()) -> str:
    """The view of some inline Markdown. `references` holds the document's link labels, in upper case."""
    view = _HARD_BREAK.sub("  " + BREAK, source)
    if not _ANY_MARKUP.search(view):
        return view
    literal = partial(_literal, tags=set(_TAG_NAME.findall(view.lower())) if "<" in view else ())
    view = _LITERAL.sub(literal, view.replace("\\.", HIDDEN + ".") if "`" not in view and "\\\\" not in view else view)
    if "~~" in view:
        view = _STRUCK.sub(hidden, view)
    if "==" in view:
        view = _HIGHLIGHT.sub(_keep_middle, view)
    if "[" in view:
        view = _FOOTNOTE_MARK.sub(lambda mark: script(mark[1], "super").rjust(len(mark[0]), HIDDEN), view)
        view = _hide_links(_WIKI_LINK.sub(_keep_middle, _EMBED.sub(hidden, view)), references)
    for _ in range(3):  # emphasis within emphasis
        if "*" not in view and "_" not in view:
            break
        view, found = _EMPHASIS.subn(_keep_middle, view)
        if not found:
            break
    return view if view.isascii() else _SHIELDED.sub(lambda mark: _MARKS[ord(mark[0]) - 0xFDD0], view)


def _literal(match: re.Match[str], tags: Container[str]) -> str:
    whole = match[0]
    if match["escape"]:
        return HIDDEN + (BREAK if whole[1] == "\n" else whole[1].translate(_SHIELD))
    if inner := match["code"] or match["address"]:
        edge = HIDDEN * ((len(whole) - len(inner)) // 2)
        return edge + inner.translate(_SHIELD) + edge
    if match["script"]:
        small = script(visible(hide_markup(match["small"])), "super" if match["script"] == "sup" else "sub")
        return small.translate(_SHIELD).ljust(len(whole), HIDDEN)
    if match["struck"] or match["unshown"]:
        return HIDDEN * len(whole)
    if match["entity"]:
        return html.unescape(whole).translate(_SHIELD).ljust(len(whole), HIDDEN)
    if parting := _PARTING_TAG.match(whole):
        return (" " if parting[1] else BREAK).rjust(len(whole), HIDDEN)
    return whole if _only_looks_like_a_tag(match, tags) else HIDDEN * len(whole)


def _only_looks_like_a_tag(match: re.Match[str], tags: Container[str]) -> bool:
    """As in "the <table> element" or "x<y and z=3 or w>2": it stands among words, and nothing closes it."""
    named = _TAG_NAME.match(match[0])
    if not named or _SURELY_A_TAG.search(match[0]):
        return False
    name = named[0].strip("</>").lower()
    if match[0].startswith("</"):  # it stays if its opening does
        return f"<{name}>" in tags and not re.fullmatch(_HTML_TAGS, name)
    before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
    # One at the edge of a line, or beside another, may be closed in a later paragraph.
    return f"</{name}>" not in tags and before not in f"\n>{HIDDEN}" and after not in "\n<"


def _keep_middle(match: re.Match[str]) -> str:
    return HIDDEN * len(match[1]) + match[2] + HIDDEN * len(match[3])


def _hide_links(view: str, references: Container[str]) -> str:
    def label(match: re.Match[str]) -> str:
        opening, text, closing, reference = match.groups()
        inner = _hide_links(text, references) if "[" in text else text
        if closing.endswith(")") or (reference or text).upper() in references:
            return HIDDEN * len(opening) + inner + HIDDEN * len(closing)
        return f"{opening}{inner}{closing}"

    return LINK.sub(label, view)
