"""Finding a column by its name, however that is spelt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from id3.errors import ColumnError
from id3.wording import format_list, short_repr


def find_names(wanted: Iterable[str], names: Sequence[str]) -> dict[str, int]:
    """The position among `names` of each wanted name that is there, whatever its case and spacing.

    An exact match comes first, and no column answers to two names.
    """
    wanted = list(dict.fromkeys(wanted))
    positions = {name: at for at, name in enumerate(names)}
    found = {name: positions[name] for name in wanted if name in positions}
    free = unique_by_key((_name_key(name), name) for name in names if name not in found)
    seeking = unique_by_key((_name_key(name), name) for name in wanted if name not in found)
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
    return re.sub(r"[\s_]", "", normalize("NFKC", name).casefold()).strip("'")


def unique_by_key(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The texts that have a key to themselves."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for key, text in pairs:
        texts[key].append(text)
    return {key: found[0] for key, found in texts.items() if len(found) == 1}
