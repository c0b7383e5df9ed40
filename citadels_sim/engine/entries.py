"""`Entries`, which reads one table of a position. An error names the line of the key at fault."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from typing import Any

from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Place, Setting, check_keys, settings_of
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import normal
from citadels_sim.jit.bits import Mask, lowest, mask_of, several

NONE = "none"


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and normal(value) in (NONE, "", "?"))


class Entries:
    """A key whose value is blank counts as left out."""

    def __init__(self, table: object, place: Place) -> None:
        self.place = place
        self.settings = {
            key: each for key, each in settings_of(table, place).items() if not is_blank(each.value)
        }

    def __contains__(self, key: str) -> bool:
        return key in self.settings

    def get(self, key: str, default: Any = None) -> Any:
        return self.settings[key].value if key in self else default

    def only(self, keys: Iterable[str]) -> None:
        check_keys(self.settings, keys)

    def where(self, key: str) -> Place:
        return self.settings[key].place if key in self else self.place

    def fault(self, key: str, problem: str) -> InputError:
        return InputError(problem, str(self.where(key)))

    def require(self, key: str, condition: object, problem: str) -> None:
        if not condition:
            raise self.fault(key, problem)

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        """Without a default, the key is required."""
        if key not in self and default is not None:
            return int(default)
        self.require(key, key in self, f"`{key}` is missing.")
        with error_context(self.where(key)):
            return values.whole_number(self.get(key), f"`{key}`", int(low), int(high))

    def seat(self, key: str, seats: int, default: int | None = None) -> int:
        """Like `number`, with a reminder of how seats are counted."""
        try:
            return self.number(key, 0, seats - 1, default)
        except InputError as error:
            raise self.fault(key, f"{error.problem} It is a seat, and seats count from 0.") from None

    def switch(self, key: str) -> bool:
        with error_context(self.where(key)):
            return values.switch(self.get(key, False), f"`{key}`")

    def listed(self, key: str) -> list[Any]:
        """One item may stand without brackets."""
        value = self.get(key, [])
        return list(value) if isinstance(value, list | tuple) else [value]

    def items(self, key: str) -> list["Entries"]:
        """Return each item of a list as a table of its own, under the same key."""
        return [self._holding(key, item, number) for number, item in enumerate(self.listed(key))]

    def tables(self, key: str) -> list["Entries"]:
        return [Entries(item, self.where(key) / number) for number, item in enumerate(self.listed(key))]

    def names(self, key: str, words: Vocabulary, kind: str) -> list[int]:
        """Return the number of each name in a list. A name may be repeated."""
        with error_context(self.where(key)):
            return [_number_of(name, words, kind) for name in values.name_list(self.get(key, []), f"`{key}`")]

    def name(self, key: str, words: Vocabulary, kind: str, default: int) -> int:
        found = self.names(key, words, kind)
        self.require(key, len(found) <= 1, f"`{key}` is one {kind}, not {len(found)}.")
        return found[0] if found else default

    def name_set(self, key: str, words: Vocabulary, kind: str) -> Mask:
        found = self.names(key, words, kind)
        for number, times in Counter(found).items():
            self.require(key, times == 1, f"`{key}` lists {words.names[number]} twice.")
        return mask_of(found)

    def actions(self, key: str, words: Vocabulary, kind: str) -> Mask:
        """Unlike a list of cards, a list of actions may have `none`."""
        with error_context(self.where(key)):
            names = values.name_list(self.get(key, []), f"`{key}`")
            return reduce(or_, (words.mask(name, kind) for name in names), 0)

    def check_derived(self, view: Mapping[str, Any], keys: Iterable[str]) -> None:
        """Refuse a value that could have been left out, and that differs from what the rest of the position gives."""
        for key in filter(self.__contains__, keys):
            given, derived = self.get(key), view.get(key)
            problem = (
                f"`{key}` is {values.shown(given)}, but the other entries make it {values.shown(derived)}."
            )
            self.require(key, comparable(given) == comparable(derived), f"{problem} It may be left out.")

    def _holding(self, key: str, value: object, number: int) -> "Entries":
        single = Entries({}, self.where(key))
        if not is_blank(value):
            single.settings[key] = Setting(key, value, self.where(key) / number)
        return single


def _number_of(name: str, words: Vocabulary, kind: str) -> int:
    mask = words.mask(name, kind)
    if not mask or is_blank(name):
        raise InputError(f'there is no {kind} "{name}" under these rules.')
    if several(mask):
        raise InputError(f'"{name}" could be {" or ".join(words.listed(mask)[:2])}. Name one {kind}.')
    return lowest(mask)


def comparable(value: object) -> object:
    """Return a form of a value in which spelling, and what is empty, make no difference."""
    if isinstance(value, Mapping):
        return {
            normal(key): found for key, item in value.items() if (found := comparable(item)) is not None
        } or None
    if isinstance(value, list | tuple):
        return list(map(comparable, value)) or None
    return None if is_blank(value) else normal(value)


class Supply:
    """Counts the cards that a position names, and refuses more of a kind than the game has."""

    def __init__(self, cards: Iterable[int], words: Vocabulary, kind: str) -> None:
        self._all, self.words, self._kind = Counter(map(int, cards)), words, kind
        self.left = self._all.copy()

    def take(self, entries: Entries, key: str) -> list[int]:
        cards = entries.names(key, self.words, self._kind)
        for card in cards:
            problem = f"there is one {self.words.names[card]} too many: the game has {self._all[card]}."
            entries.require(key, self.left[card] > 0, problem)
            self.left[card] -= 1
        return cards
