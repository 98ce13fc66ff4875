"""Symbol fonts, which draw other characters than a file names: "m" in the font Symbol is "μ"."""

import re
from functools import lru_cache

_PRIVATE = 0xF000  # Office saves a symbol as this plus its code in the font
_NO_MEANING = "\ue000"  # any private character; `Extract` marks those as unread

_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x20)),
    **dict(enumerate("‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x60)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xA0)),
    **dict(enumerate("⟩∫", 0xF1)),
}
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": dict(zip(b" (*JKLlmnopqruvx", " ☎✉☺😐☹●○■☐☐☐☐◆❖☒", strict=True))
    | dict(zip(b"\x9f\xa1\xa7\xa8\xd8\xdf\xe0\xe7\xe8\xf0\xfb\xfc\xfd\xfe", "•○▪☐➢←→←→⇨✗✓☒☑", strict=True)),
    "wingdings2": dict(zip(b" OPQRST\x97\xa3", " ✗✓☒☑☒☒•☐", strict=True)),
    "wingdings3": {0x20: " "},
    "webdings": dict(zip(b" acr", " ✓☐✗", strict=True)),
    "zapfdingbats": dict(zip(b" 345678lmnoq", " ✓✔✕✖✗✘●○■☐☐", strict=True)),
}
_NAME = re.compile(r"(?:[a-z]{6}\+)?(symbol|wingdings[23]?|webdings|zapfdingbats)(?:mt|-?regular)?")


@lru_cache(maxsize=256)
def symbol_font(font: str) -> str | None:
    """The symbol font that a name stands for, such as "symbol" for a PDF's "ABCDEF+SymbolMT"."""
    found = _NAME.fullmatch(font.lower().replace(" ", ""))
    return found[1] if found else None


def in_font(text: str, font: str, *, only_private: bool = False) -> str:
    """The characters that the font draws for the text. `only_private` is for text that is otherwise Unicode."""
    if not font or not (name := symbol_font(font)):
        return text

    def drawn(character: str) -> str:
        code = ord(character)
        if _PRIVATE <= code <= _PRIVATE + 0xFF:
            code -= _PRIVATE
        elif only_private or code > 0xFF or character.isspace():
            return character
        return _FONTS[name].get(code, _NO_MEANING)

    return "".join(map(drawn, text))
