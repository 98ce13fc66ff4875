"""Which documents a reference fits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from quoth.index.protocol import SearchIndex
from quoth.index.terms import content_terms
from quoth.number_words import UP_TO_TWELVE
from quoth.questions.dates import PartialDate, in_words, without_date
from quoth.questions.references import KIND_OF, Reference, describing_terms
from quoth.scope.dating import TIMELINES, days_of
from quoth.scope.editions import date_in_name
from quoth.scope.profiles import CONTRACTS, Profile, profile_of

FEW_FILES = 200  # in a larger folder, only the files that a search or their path suggests are looked at
HITS = 300
FEW_THREADS = 50  # files of mail that are read through for their dates
SHORTEST_ROOT = 4  # letters that "cleaner" and "cleaning" must share

# "The bucket policy" and "the log file" may be things that a manual speaks of. These nouns seldom are.
PLAINLY_DOCUMENTS = CONTRACTS | {"meeting", "manual", "syllabus", "paper", "report", "letter", "mail"}

_NEWEST = r"last week's|this week's|last month's|(?:most )?recent|last|latest|newest|previous"
_ORDER = rf"\b(?:(?P<newest>{_NEWEST})|first|earliest|oldest|original)\b(?: (?P<count>two|three|four|five|[2-9])\b)?"
_CHANGES_ANOTHER = frozenset(content_terms("amendment addendum variation schedule annex renewal extension"))


@dataclass(frozen=True)
class Fit:
    """The documents that a reference means and, in a file with many dated entries, the part."""

    profiles: Sequence[Profile]
    by_time: bool = False
    stretch: tuple[int, ...] = ()
    part: str = ""


class Shelf:
    """The files that one turn may look at. Each is read at most once."""

    def __init__(self, index: SearchIndex, chosen: Sequence[str] = ()) -> None:
        self.index = index
        self.chosen = tuple(chosen)
        self._profiles: dict[str, Profile] = {}

    @cached_property
    def sources(self) -> Sequence[str]:
        """The chosen files, or else all."""
        return self.chosen or self.index.sources()

    def profile(self, source: str) -> Profile:
        """One file's."""
        if source not in self._profiles:
            self._profiles[source] = profile_of(source, self.index)
        return self._profiles[source]

    def of_kind(self, reference: Reference) -> list[Profile]:
        """The documents that its noun can mean."""
        profiles = map(self.profile, self._likely(reference))
        return [each for each in profiles if reference.kind in each.kinds or reference.kind == "document"]

    def fit(self, reference: Reference) -> Fit | None:
        """None if no document fits, or if the words may well mean something other than a document."""
        words, date = without_date(reference.words)
        order = re.search(_ORDER, words, re.I)
        said = describing_terms(re.sub(_ORDER, " ", words, flags=re.I))
        by_time = bool(date or order)
        if not _means_a_document(reference, bool(said), by_time):
            return None
        if reference.kind == "document" and not (said or by_time):
            return Fit([Profile(source) for source in self.sources])  # there is no need to read them
        profiles = self.of_kind(reference)
        if said:
            # "In the ferry guide" may mean ferry.md, which does not say what kind it is.
            others = map(self.profile, self._likely(reference)) if reference.as_source else ()
            unmarked = [each for each in others if _is_called(each, said) and not each.kinds & CONTRACTS]
            profiles = _best_named(profiles, said, reference) or unmarked
        if profiles and by_time:
            return self._by_time(profiles, date, order)
        return Fit(profiles) if profiles else None

    def _likely(self, reference: Reference) -> Sequence[str]:
        if len(self.sources) <= FEW_FILES:
            return self.sources
        nouns = [noun for noun, kind in KIND_OF.items() if kind == reference.kind]
        hits = {
            hit["source"] for hit in self.index.by_keywords(f"{reference.words} {reference.noun}", HITS, self.chosen)
        }
        in_path = re.compile("|".join([*nouns, r"\.eml$"] if reference.kind == "mail" else nouns), re.I)
        dated = reference.kind in TIMELINES
        return [each for each in self.sources if each in hits or in_path.search(each) or (dated and date_in_name(each))]

    def _by_time(
        self, profiles: Sequence[Profile], date: PartialDate | None, order: re.Match[str] | None
    ) -> Fit | None:
        """Among documents or, where one may hold several meetings or messages, among their entries."""
        if len(profiles) == 1 or (len(profiles) <= FEW_THREADS and all("mail" in each.kinds for each in profiles)):
            days = {each: days_of(each, self.index) for each in profiles}
            if any(len(own) > 1 for own in days.values()):
                chosen = _dates_meant([day for own in days.values() for day in own], date, order)
                if len(having := [each for each in profiles if days[each].keys() & chosen]) != 1:
                    return Fit(having, True) if having else None
                places = [at for day in chosen for at in days[having[0]][day]]
                return Fit(having, True, (min(places), max(places)), " and ".join(map(in_words, chosen)))
        chosen = _dates_meant([each.date for each in profiles if each.date], date, order)
        return Fit([each for each in profiles if each.date in chosen], True) if chosen else None


def _means_a_document(reference: Reference, is_described: bool, by_time: bool) -> bool:
    if reference.quantifier:
        return True
    if not (is_described or by_time):
        return reference.as_source and reference.definite and reference.kind != "document"
    is_plain = reference.kind in PLAINLY_DOCUMENTS or (
        by_time and (reference.kind in TIMELINES or reference.noun == "one")
    )
    return reference.as_source or is_plain


def _dates_meant(dates: Sequence[str], date: PartialDate | None, order: re.Match[str] | None) -> list[str]:
    fitting = sorted({each for each in dates if date is None or date.fits(each)})
    if order is None:
        return fitting
    count = UP_TO_TWELVE.get((order["count"] or "").lower()) or int(order["count"] or 1)
    return fitting[-count:] if order["newest"] else fitting[:count]


def _best_named(profiles: Sequence[Profile], said: frozenset[str], reference: Reference) -> list[Profile]:
    """Those with all the words in their names; failing that, with the help of a party; or else of their opening."""
    if reference.kind == "document":
        return [each for each in profiles if _is_called(each, said)]
    # "Al's email" is one that he wrote, and not any that he was sent.
    sent = [each for each in profiles if said & each.sender and _has_all(each.sender | each.names, said)]
    if sent and reference.link != "to":
        return sent
    if named := [each for each in profiles if _has_all(each.names, said)]:
        exact = [each for each in named if _is_called(each, said)]
        return [each for each in named if each in exact or each.names & _CHANGES_ANOTHER] if exact else named
    # Minutes have many names in them, and "the parents' meeting" may be no more than something that they announce.
    any_name = reference.as_source or reference.kind in CONTRACTS
    known = (
        (each, each.proper_names if any_name else frozenset(content_terms(" ".join(each.parties).lower())))
        for each in profiles
    )
    if by_party := [each for each, names in known if _has_all(each.names | names, said)]:
        return by_party
    # "The payment terms" are a part of any contract, but "the lunch contract" is the one that opens with lunch.
    can_be_topic = reference.kind in CONTRACTS and reference.noun != "terms" and not reference.quantifier
    return [each for each in profiles if can_be_topic and _has_all(each.names | each.opening, said)]


def _is_called(profile: Profile, said: frozenset[str]) -> bool:
    """Whether the words are all of its title or its file's name, but for dates, numbers and nouns for documents."""
    # "Log file" in a name is what the document is about, as "lease" is not.
    nouns = frozenset(content_terms(" ".join(noun for noun, kind in KIND_OF.items() if kind != "document")))
    for name in (profile.title, re.sub(r"[-_]", " ", PurePosixPath(profile.source).stem)):
        own = frozenset(content_terms(without_date(name)[0].lower())) - nouns
        if own and _has_all(own, said - nouns) and _has_all(said, frozenset(t for t in own if not t[-1].isdigit())):
            return True
    return False


def _has_all(terms: frozenset[str], wanted: frozenset[str]) -> bool:
    return all(term in terms or any(_same_root(term, other) for other in terms) for term in wanted)


def _same_root(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) >= SHORTEST_ROOT and long.removeprefix(short) in ("er", "or")
