"""When two spellings are one value, or one column's name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from unicodedata import normalize

from id3.errors import ColumnError
from id3.wording import format_list, short_repr

_WORD = re.compile(r"[^\W\d_]{3}|^[Nn][Oo]$")


def value_key(text: str, keep_case: bool) -> str:
    """What spellings of one value share. Case counts in short codes, such as `a` and `Aa`."""
    text = " ".join(normalize("NFKC", text).split())
    return text if keep_case or not _WORD.search(text) else text.casefold()


def commonest_spellings(counts: Mapping[str, int], keep_case: bool) -> dict[str, str]:
    """For each spelling that gives way, the commonest of its value; in a tie, lower case wins."""
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for text in counts:
        spellings[value_key(text, keep_case)].append(text)
    winners: dict[str, str] = {}
    for rivals in spellings.values():
        if len(rivals) > 1:
            winner = max(rivals, key=lambda t: (counts[t], t == value_key(t, keep_case=True), t))
            winners.update((text, winner) for text in rivals if text != winner)
    return winners


def known_spellings(known: Iterable[str], keep_case: bool) -> tuple[dict[str, str], bool]:
    """A tree's values by their keys, and whether those keys keep case.

    A tree that holds two values which differ only in case was trained with case kept, so its
    column is not folded. A key that two values still share stands for neither.
    """
    known = set(known)
    cased = {value_key(text, keep_case=True) for text in known}
    keep_case = keep_case or len({value_key(text, keep_case=False) for text in known}) < len(cased)
    return _by_key((value_key(text, keep_case), text) for text in known), keep_case


def find_names(wanted: Iterable[str], names: Sequence[str]) -> dict[str, int]:
    """The position among `names` of each wanted name that is there, whatever its case and spacing.

    An exact match comes first, and no column answers to two names.
    """
    wanted = list(dict.fromkeys(wanted))
    positions = {name: at for at, name in enumerate(names)}
    found = {name: positions[name] for name in wanted if name in positions}
    free = _by_key((_name_key(name), name) for name in names if name not in found)
    seeking = _by_key((_name_key(name), name) for name in wanted if name not in found)
    return found | {name: positions[free[key]] for key, name in seeking.items() if key in free}


def find_name(name: str, names: Sequence[str]) -> int:
    """The position of a column that the user has named."""
    found = find_names([name], names) if isinstance(name, str) else {}
    if not found:
        raise ColumnError(
            f"there is no column {short_repr(name)}; the file has {format_list(names)}"
        )
    return found[name]


def _name_key(name: str) -> str:
    return re.sub(r"[\s_]", "", normalize("NFKC", name).casefold())


def _by_key(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The texts that have a key to themselves."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for key, text in pairs:
        texts[key].append(text)
    return {key: found[0] for key, found in texts.items() if len(found) == 1}
