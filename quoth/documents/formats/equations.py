"""Equations on one line, from Office's markup (OMML) and from MathML: (a+b)/2, x², √(2n)."""

import re
from collections.abc import Iterable
from typing import Any

from quoth.documents.formats.markup import attribute, child, name_of
from quoth.documents.structure.inline import script

_ONE_TERM = re.compile(r"(?:\d++(?:[.,]\d++)?|[^\W\d])[⁰¹²³⁴-⁹₀-₉!]*+|\([^()]*+\)")
_INVISIBLE = re.compile("[\u2061-\u2064\u200b]")


class _Fraction(str):
    """Needs brackets where more of the same term follows it."""


def office_equation(element: Any) -> str:
    """The linear form of an OMML element."""

    def part(name: str) -> str:
        found = child(element, name)
        return "" if found is None else office_equation(found)

    def setting(name: str, default: str) -> str:
        value = attribute(child(element, name_of(element) + "Pr", name), "val")
        return default if value is None else value

    def each(name: str) -> list[str]:
        return [office_equation(inner) for inner in element if name_of(inner) == name]

    match name_of(element):
        case "t":
            return str(element.text or "")
        case "del" | "moveFrom":
            return ""
        case "f" if setting("type", "bar") == "noBar":
            return f"{part('num')}; {part('den')}"
        case "f":
            return _fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return " " + _scripts("", part("sub"), part("sup")) + part("e")
        case "rad":
            return _root(part("e"), part("deg"))
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(each("e")) + setting("endChr", ")")
        case "nary":
            return f"{_scripts(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "func":
            return f" {part('fName')} {part('e')}"
        case "limLow":
            return _scripts(part("e"), part("lim"), "")
        case "limUpp":
            return _scripts(part("e"), "", part("lim"))
        case "acc":
            return _term(part("e")) + setting("chr", "\u0302")
        case "bar":
            return _term(part("e")) + "\u0305"
        case "m":
            return "; ".join(each("mr"))
        case "mr":
            return ", ".join(each("e"))
        case "eqArr":
            return "; ".join(each("e")).replace("&", "")
        case "oMathPara":
            return "; ".join(each("oMath"))
    return _row(map(office_equation, element))


def mathml_equation(element: Any) -> str:
    """The linear form of a MathML element."""
    name = name_of(element)
    if name in ("annotation", "annotation-xml", "mphantom", ""):
        return ""
    if not len(element):
        text = _INVISIBLE.sub("", element.text or "").strip()
        return f" {text} " if name in ("mtext", "mspace") or (name == "mi" and len(text) > 1) else text
    parts = [mathml_equation(inner) for inner in element if name_of(inner)]
    first, second, third, *_ = [*parts, "", "", ""]
    match name:
        case "mfrac":
            return f"{first}; {second}" if element.get("linethickness", "1")[:1] == "0" else _fraction(first, second)
        case "msup" | "mover":
            return _scripts(first, "", second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripts(first, second, third)
        case "msqrt":
            return _root(_row(parts), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
        case "mtable":
            return "; ".join(parts)
        case "mtr" | "mmultiscripts":
            return ", ".join(parts)
    return _row(parts)


def _row(parts: Iterable[str]) -> str:
    """Parts side by side, never so that two numbers read as one."""
    kept = [part for part in parts if part]
    if len(kept) == 1:
        return kept[0]
    row: list[str] = []
    for part, following in zip(kept, [*kept[1:], ""], strict=False):
        if isinstance(part, _Fraction) and (following[:1].isalnum() or following[:1] == "("):
            part = f"({part})"
        built_up = not part.replace(".", "").isdecimal() and ("/" in part or not part[0].isdecimal())
        after_script = row and row[-1][-2:-1] in ("^", "_") and part[0].isalnum()
        if after_script or (row and row[-1][-1].isdigit() and part[0].isdigit() and built_up):
            row.append(" ")
        row.append(part)
    return "".join(row)


def _term(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _fraction(above: str, below: str) -> str:
    return _Fraction(f"{_term(above)}/{_term(below)}")


def _scripts(base: str, lower: str, upper: str) -> str:
    base = base.strip()
    if re.search(r"[-+−/⁰¹²³⁴-⁹^]", base[1:]) and base[-1] not in ")]}|":
        base = f"({base})"
    return base + script(lower.strip(), "sub") + script(upper.strip(), "super")


def _root(radicand: str, degree: str) -> str:
    return f"{' ' if degree else ''}{script(degree, 'super')}√({radicand.strip()})"
