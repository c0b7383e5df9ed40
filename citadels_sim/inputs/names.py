"""Names ignore case and character width, and treat `-`, `_` and a space alike."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from citadels_sim.inputs.errors import InputError

T = TypeVar("T")

NEARLY = 0.75  # a word of four letters is this like itself with two letters swapped
_MOST_LISTED = 12
_SHORT_WORD = 5  # letters. Below this, one other letter often makes another word


def narrow(text: str) -> str:
    """Replace full-width letters, digits and signs, and typeset minus signs, with ordinary ones."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip()


def normal(name: object) -> str:
    return _normal(str(name))


@lru_cache(maxsize=4096)  # reading one set of rules asks for the same few names thousands of times
def _normal(name: str) -> str:
    return re.sub(r"[-_\s]+", "_", narrow(name).casefold())


def find(name: object, known: Iterable[str]) -> str | None:
    """Return the known spelling of a name, or None."""
    wanted = normal(name)
    return next((each for each in known if normal(each) == wanted), None)


def spelling(name: object, known: Iterable[str], kind: str, hint: str = "") -> str:
    known = list(known)
    if (found := find(name, known)) is None:
        raise unknown(f'{kind} "{name}"', name, known, hint)
    return found


def look_up(name: object, known: Mapping[str, T], kind: str, hint: str = "") -> T:
    return known[spelling(name, known, kind, hint)]


def parts_named(text: str, known: Iterable[str], kind: str) -> list[str]:
    """Return the spelling of one name, or of several that are joined by +."""
    known = list(known)
    names = [text] if find(text, known) else text.split("+")
    return list(dict.fromkeys(spelling(name, known, kind) for name in names))


def unknown(
    what: str,
    name: object,
    known: Iterable[str],
    hint: str = "",
    aliases: Iterable[str] = (),
    most_listed: int = _MOST_LISTED,
    only_slips: bool = False,
) -> InputError:
    """Suggest the nearest name or alias. Where the choices are few, list them unless the slip is plain.

    `only_slips` is for the words of a language, in which `kill` and `killed` mean different things.
    """
    choices = {normal(each): each for each in known}
    wanted, spellings = normal(name), {normal(each): each for each in aliases} | choices
    are_few = 0 < len(choices) <= most_listed
    jumbled = [each for each in spellings if are_few and sorted(each) == sorted(wanted)]
    alike = [each for each in spellings if (_is_slip if only_slips else _keeps_its_words)(wanted, each)]
    cutoff = 0 if only_slips else NEARLY if are_few else 0.55
    if nearest := jumbled or difflib.get_close_matches(wanted, alike, n=1, cutoff=cutoff):
        advice = f'Did you mean "{spellings[nearest[0]]}"?'
    else:
        advice = f"Choose from {', '.join(choices.values())}." if are_few else ""
    return InputError(" ".join(part for part in (f"unknown {what}.", advice, hint) if part))


def _keeps_its_words(typed: str, known: str) -> bool:
    """A name that is the typed one less some of its words would mean something else."""
    return not set(known.split("_")) < set(typed.split("_"))


def _is_slip(typed: str, known: str) -> bool:
    """Each word must be the known one but for one slip. A short word may have only swapped or doubled letters."""

    def is_slip(one: str, other: str) -> bool:
        if sorted(one) == sorted(other) or re.sub(r"(.)\1", r"\1", one) == re.sub(r"(.)\1", r"\1", other):
            return True
        same = sum(block.size for block in difflib.SequenceMatcher(None, one, other).get_matching_blocks())
        longest = max(len(one), len(other))
        return one.removesuffix("s") == other or (longest >= _SHORT_WORD and longest - same == 1)

    words, others = typed.split("_"), known.split("_")
    return "".join(words) == "".join(others) or (
        len(words) == len(others) and all(map(is_slip, words, others))
    )
