"""The English names of the months."""

_NAMES = "January February March April May June July August September October November December"
MONTHS = _NAMES.split()
SHORT_MONTHS = [name[:3] for name in MONTHS]
# A pattern for any of them, in full or cut short.
ANY_MONTH = "|".join([*MONTHS, "Sept", *SHORT_MONTHS])


def month_number(name: str) -> int:
    """From 1 to 12, for a name that `ANY_MONTH` matches in any case."""
    return SHORT_MONTHS.index(name[:3].title()) + 1
