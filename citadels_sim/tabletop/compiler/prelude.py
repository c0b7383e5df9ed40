"""The compiled forms of Python's own functions and methods, and of ours. They are translated with each game.

None of this runs as it stands. A call of a routine is passed 32-bit values, and returns a plain number.
"""

import collections
import itertools
import math
from typing import Any

from citadels_sim.jit.bits import MAX_MEMBERS
from citadels_sim.tabletop import decks, pieces
from citadels_sim.tabletop.compiler import intrinsics as it
from citadels_sim.tabletop.compiler.emitter import LOST, NO_ROOM, UNORDERED
from citadels_sim.tabletop.outcome import trait, winners_of
from citadels_sim.tabletop.runtime import cards, choices, heap, log, steps
from citadels_sim.tabletop.runtime.records import Event, Tag

MISSING: Any = object()
_SHOW = "Show everyone the cards first, or `announce` the value."
_MOVE = f"everyone sees cards move, and this move depends on hidden information. {_SHOW}"
_SCORE = "`score` is also read as each round begins, so it cannot change the game. Do this in `play`."
_FEATURE = "a feature only describes the game, so it cannot change it, draw or ask."
_MISFITS = (
    "this player has nothing to choose from. Test for that first, or pass `optional=True`.",
    f"a decision has {MAX_MEMBERS} different options at most. Ask in two steps.",
    "this number is far from any that the decision offered in trial games. Offer each in a tuple, as `(number,)`.",
    "like cards from two zones are on offer, which no trial game did. Offer pairs, as `(owner, card)`.",
    LOST,
)


def whole_game(game: Any) -> None:
    it.furnish(game)
    for player in game.players:
        it.furnish(player)
    winners = winners_of(game, it.noted("result", game.play()))
    for each in game.players:
        score = _score(each)
        steps.place(each, score, _side(each, "team"), _side(each, "role"), each in winners)
        it.measure(each)
    it.measure(game)
    steps.end()


def _score(player: Any) -> Any:
    return it.only(trait(player, "score"), Tag.NUMBER, "a score is a whole number, and this is {}.")


def _side(player: Any, name: Any) -> Any:
    problem = "a team or a role is a word or a number, and this is {}."
    return it.noted(name, it.only(trait(player, name), (Tag.NUMBER, Tag.NONE, Tag.WORD), problem))


# The game and its pieces.


class Game:
    def rounds(self: Any, number: Any = None) -> Any:
        done = 0
        it.mark("rounds")
        while number is None or done < number:
            done += 1
            it.require(steps.has_fuel(), "these rounds do not end, and nobody is asked anything in them.")
            it.effect(0, "")
            steps.begin_round()
            it.unless_it_fails(lambda: _note_standings(self))
            yield done

    def roll(self: Any, sides: Any) -> Any:
        it.require(sides > 0, "a die needs one side or more.")
        it.effect(
            it.label(sides), f"everyone sees this die, and its size depends on hidden information. {_SHOW}"
        )
        number = steps.draw(sides) + 1
        log.note(Event.ROLL, sides, -1, number, 0)
        return number

    def pick(self: Any, options: Any) -> Any:
        listed = list(options)
        it.require(listed, "there is nothing to pick from.")
        it.note_change()
        found = listed[steps.draw(len(listed))]
        return it.hidden(found, cards.unseen_at(found))


def _note_standings(game: Any) -> None:
    for each in game.players:
        score = it.only_looking(lambda: _score(each), _SCORE)  # noqa: B023
        steps.stand(each, score, it.label(score))
    steps.note_leader(-1 if game.lowest_wins else 1)


class Player:
    @property
    def seat(self: Any) -> Any:
        return choices.seat_of(self)

    @property
    def game(self: Any) -> Any:
        return it.the_game()

    @property
    def left(self: Any) -> Any:
        return it.as_player(choices.seat_after(self.seat, 1))

    @property
    def right(self: Any) -> Any:
        return it.as_player(choices.seat_after(self.seat, steps.seats() - 1))

    def choose(self: Any, decision: Any, options: Any, optional: Any = False) -> Any:
        listed = it.as_options(options)
        chosen = _ask(self, decision, listed, optional)
        choices.take(self, it.decision_of(decision, listed, optional), chosen, it.told(chosen))
        return chosen

    def wants_to(self: Any, decision: Any) -> Any:
        return self.choose(decision, (False, True))


def _ask(player: Any, decision: Any, listed: Any, optional: Any) -> Any:
    it.effect(
        it.label(player), f"everyone sees who is asked, and that depends on hidden information. {_SHOW}"
    )
    number = it.decision_of(decision, listed, optional)
    offer = choices.offer_cards if it.is_list_of_cards(listed) else choices.offer
    it.fail_on(offer(player, number, listed, bool(optional), it.label(listed) | it.label(optional)), _MISFITS)
    it.for_each_feature(
        lambda number, method, tag: it.only_looking(
            lambda: _describe(player, listed, number, method, tag), _FEATURE
        )
    )
    it.pause(decision, listed)
    return it.or_none(it.as_item(listed, choices.answer()), optional)


def _describe(player: Any, listed: Any, number: Any, method: Any, tag: Any) -> None:
    if tag is None:
        _note_feature(number, MAX_MEMBERS, method(player))
        return
    action = choices.next_action(-1)
    while action < MAX_MEMBERS:
        option = it.or_none(it.as_item(listed, choices.offered(action)))
        _note_feature(
            number, action, method(player, it.only(option, tag, "")) if it.has_tag(option, tag) else 0
        )
        action = choices.next_action(action)


def _note_feature(number: Any, action: Any, value: Any) -> None:
    found = it.only(value, Tag.NUMBER, "a feature returns a whole number or a truth, and one returns {}.")
    it.require(
        choices.describe(number, action, found, it.label(found)),
        "a feature reads a card or a secret that this player does not know.",
    )


class InSecret:
    """These draw the value of a secret, and note what else it might have been."""

    def roll(self: Any, sides: Any) -> Any:
        it.require(sides > 0, "a die needs one side or more.")
        it.effect(it.label(sides), f"the size of this die depends on hidden information. {_SHOW}")
        steps.draw_from(1, sides)
        return steps.draw(sides) + 1

    def pick(self: Any, options: Any) -> Any:
        listed = list(options)
        it.require(listed, "there is nothing to pick from.")
        it.require(
            steps.draw_from_box(listed), "a secret is picked from options that differ, and are of one kind."
        )
        it.effect(it.label(listed[0]), f"what this secret may be depends on hidden information. {_SHOW}")
        return listed[steps.draw(len(listed))]

    def choose(self: Any, decision: Any, options: Any, optional: Any = False) -> Any:
        listed = list(options)
        it.effect(
            it.label(listed) | heap.content_label(listed),
            f"everyone knows what a secret was chosen among, and these options are hidden. {_SHOW}",
        )
        chosen = _ask(self, decision, listed, optional)
        it.require(
            choices.note_domain(), "a secret is chosen among options of one kind, within 62 of each other."
        )
        return chosen

    def wants_to(self: Any, decision: Any) -> Any:
        return InSecret.choose(self, decision, (False, True))


def secret_item(owner: Any, place: Any, number: Any = 0) -> Any:
    return it.hidden(it.as_secret(place, steps.secret_value(owner, place, number)), steps.secret_label(owner))


def secret_list(owner: Any, place: Any) -> Any:
    return tuple(secret_item(owner, place, number) for number in range(steps.secret_length(owner, place)))


class Circle:
    def __len__(self: Any) -> Any:
        return steps.seats()

    def __getitem__(self: Any, index: Any) -> Any:
        return it.as_player(choices.seat_after(it.part_of(self, "first"), _place(index, steps.seats())))

    def starting_with(self: Any, first: Any) -> Any:
        return it.circle_from(
            it.only(first, Tag.PLAYER, "`starting_with` takes a player, and this is {}.").seat
        )

    def choose_together(self: Any, decision: Any, options: Any, optional: Any = False) -> Any:
        while choices.first_to_answer() >= 0:
            player = it.as_player(choices.first_to_answer())
            listed = it.as_options(options(player))
            chosen = it.only(
                _ask(player, decision, listed, optional),
                (Tag.NUMBER, Tag.NONE, Tag.WORD, Tag.PLAYER, Tag.ZONE, Tag.CARD),
                "`choose_together` cannot offer {}. Ask twice, or number the options.",
            )
            choices.hold(player, chosen)
        answers = it.new(Tag.DICT)
        for each in self:
            answer = it.or_none(it.as_item(listed, choices.release(each)), optional)
            choices.take(each, it.decision_of(decision, listed, optional), answer, it.told(answer))
            it.push(answers, each)
            it.push(answers, answer, 1)
        return answers


class Card:
    def __getitem__(self: Any, name: Any) -> Any:
        return it.column(self, name)

    def move_to(self: Any, zone: Any, bottom: Any = False) -> None:
        target = _zone(zone)
        it.require_held(self)
        it.effect(cards.move(self, it.label(self), target) | it.label(target), _MOVE)
        it.moved(target, it.public(self))
        if bottom:
            it.effect(0, "")
            cards.put_under(target)

    def show_to(self: Any, player: Any) -> None:
        viewer = it.only(player, Tag.PLAYER, "`show_to` takes a player, and this is {}.")
        it.require_held(self)
        problem = f"everyone sees who is shown a card, and this depends on hidden information. {_SHOW}"
        it.effect(cards.show_to(self, it.label(self), viewer) | it.label(viewer), problem)
        it.public(self)


def _zone(value: Any) -> Any:
    return it.only(value, Tag.ZONE, "cards go to a zone, such as `player.hand`, and this is {}.")


class Zone:
    def __len__(self: Any) -> Any:
        return cards.height(self)

    def __iter__(self: Any) -> Any:
        for place in range(cards.height(self)):
            yield it.as_item(self, cards.card_at(self, place))

    def __getitem__(self: Any, index: Any) -> Any:
        it.note_order(self)
        return it.as_item(self, cards.card_at(self, _place(index, len(self))))

    def __contains__(self: Any, card: Any) -> Any:
        if isinstance(card, decks.Card):
            it.require_held(card)
            return it.hidden(cards.holds(self, card) != 0, cards.label_in(self, card))
        it.may_be(
            card,
            Tag.CARD,
            "a zone holds cards, and this is {}. Write `any(card.name == … for card in zone)`.",
        )
        return False

    def __add__(self: Any, other: Any) -> Any:
        return [*self, *other]

    def _slice(self: Any, start: Any, stop: Any, step: Any) -> Any:
        return self._listed()[start:stop:step]

    def index(self: Any, card: Any) -> Any:
        return self._listed().index(card)

    def _listed(self: Any) -> Any:
        found = cards.listed(self)
        it.require(found, NO_ROOM)
        return it.as_list_of(self, found)

    @property
    def top(self: Any) -> Any:
        it.note_order(self)
        return it.or_none(it.as_item(self, cards.top(self)))

    def shuffle(self: Any) -> None:
        it.effect(it.label(self), _MOVE)
        cards.shuffle(self)
        it.shuffled(self)

    def deal(self: Any, number: Any, to: Any) -> None:
        it.effect(it.label(self) | it.label(number) | it.label(to), _MOVE)
        cards.deal(self, int(number), _zone(to))
        it.moved(_zone(to), self)

    def move_all(self: Any, to: Any) -> None:
        it.effect(it.label(self) | it.label(to), _MOVE)
        cards.move_all(self, _zone(to))
        it.moved(_zone(to), self)

    def show_to(self: Any, player: Any) -> None:
        for card in self:
            card.show_to(player)


def announce(value: Any) -> Any:
    found = it.public(value)
    it.effect(0, "")
    cards.publish(found, 0)
    log.note(Event.ANNOUNCEMENT, it.announcement(), -1, it.told(found), 0)
    return found


# Boxes.


def _place(index: Any, length: Any) -> Any:
    place = choices.from_either_end(
        it.only(index, Tag.NUMBER, "an index is a number, and this is {}."), length
    )
    it.require(place >= 0, "this index is outside the list, or the list is empty.")
    return place


def _length(box: Any) -> Any:
    return it.hidden(heap.length(box), heap.shape_label(box))


def _item(box: Any, place: Any, part: Any = None) -> Any:
    return it.hidden(it.as_item(box, heap.item(box, place), part), heap.content_label(box))


def _find(box: Any, wanted: Any) -> Any:
    sought = it.as_value(wanted)
    place = heap.find(box, sought, 0)
    return it.matched(it.hidden(place, heap.labels_met() | heap.key_label(box)), box, sought)


def _set(box: Any, place: Any, item: Any, part: Any = 0) -> None:
    it.touch(box, False)
    found = it.stored(box, item, part)
    heap.set_item(box, place, found, it.label(found) | it.label(place))
    it.check_change(box)


def _remove(box: Any, place: Any, number: Any) -> None:
    it.touch(box, True)
    heap.remove(box, place, number)
    heap.taint(box, it.label(place) | it.label(number), heap.SHAPE | heap.CONTENT)
    it.check_change(box)


class Tuple:
    def __len__(self: Any) -> Any:
        return _length(self)

    def __iter__(self: Any) -> Any:
        place = 0
        while place < _length(self):
            yield _item(self, place)
            place += 1

    def __getitem__(self: Any, index: Any) -> Any:
        return _item(self, _place(index, _length(self)), index)

    def __contains__(self: Any, item: Any) -> Any:
        return _find(self, item) >= 0

    def __add__(self: Any, other: Any) -> Any:
        made = it.new_like(self)
        _extend(made, self)
        _extend(made, other)
        return made

    def __mul__(self: Any, times: Any) -> Any:
        made = it.new_like(self)
        for _ in range(times):
            _extend(made, self)
        return made

    def _slice(self: Any, start: Any, stop: Any, step: Any) -> Any:
        made, length, stride = it.new_like(self), _length(self), 1 if step is None else int(step)
        it.require(stride != 0, "the step of a slice cannot be 0.")
        place = _bound(start, length, stride, 0 if stride > 0 else length - 1)
        end = _bound(stop, length, stride, length if stride > 0 else -1)
        while (end - place) * stride > 0:
            it.push(made, _item(self, place))
            place += stride
        return made

    def index(self: Any, item: Any) -> Any:
        place = _find(self, item)
        it.require(place >= 0, "this item is not in the list.")
        return place

    def count(self: Any, item: Any) -> Any:
        return sum(each == item for each in self)


def _bound(given: Any, length: Any, stride: Any, usual: Any) -> Any:
    if given is None:
        return usual
    lowest = -1 if stride < 0 else 0
    return max(lowest, min(given + length if given < 0 else given, length + lowest))


def _extend(box: Any, items: Any) -> None:
    for each in items:
        it.push(box, each)


class List(Tuple):
    def __setitem__(self: Any, index: Any, item: Any) -> None:
        _set(self, _place(index, _length(self)), item)

    def __iadd__(self: Any, items: Any) -> Any:
        if isinstance(items, pieces.Zone):  # Python asks the zone first, and that makes a new list
            return self + items
        self.extend(items)
        return self

    def __imul__(self: Any, times: Any) -> Any:
        repeated = self * times
        self.clear()
        return self.__iadd__(repeated)

    def __delitem__(self: Any, index: Any) -> None:
        self.pop(index)

    def append(self: Any, item: Any) -> None:
        it.push(self, item)

    def extend(self: Any, items: Any) -> None:
        _extend(self, items if it.is_generator(items) else list(items))

    def insert(self: Any, index: Any, item: Any) -> None:
        place = _bound(int(index), _length(self), 1, 0)
        it.push(self, item)
        heap.rotate(self, place)
        heap.taint(self, it.label(place), heap.CONTENT)

    def pop(self: Any, index: Any = -1) -> Any:
        place = _place(index, _length(self))
        item = _item(self, place)
        _remove(self, place, 1)
        return item

    def remove(self: Any, item: Any) -> None:
        _remove(self, self.index(item), 1)

    def clear(self: Any) -> None:
        _remove(self, 0, heap.length(self))

    def copy(self: Any) -> Any:
        return list(self)

    def reverse(self: Any) -> None:
        it.touch(self, False)
        heap.reverse(self)

    def sort(self: Any, *, key: Any = None, reverse: Any = False) -> None:
        keys = self if key is None else [key(each) for each in self]
        it.has_order(keys)
        it.touch(self, False)
        heap.sort(self, keys, 1 - 2 * bool(reverse))
        heap.taint(self, it.label(reverse), heap.CONTENT)
        it.require(heap.was_ordered(), UNORDERED)


class Set:
    def __len__(self: Any) -> Any:
        return _length(self)

    def __contains__(self: Any, item: Any) -> Any:
        return _find(self, item) >= 0

    def _members(self: Any) -> Any:
        return list(Tuple.__iter__(self))

    def __or__(self: Any, other: Any) -> Any:
        return set(self._members() + list(it.in_any_order(other)))

    def __and__(self: Any, other: Any) -> Any:
        return {each for each in self._members() if each in other}

    def __sub__(self: Any, other: Any) -> Any:
        return {each for each in self._members() if each not in other}

    def __ior__(self: Any, other: Any) -> Any:
        self.update(other)
        return self

    def __iand__(self: Any, other: Any) -> Any:
        return self.__isub__(self - other)

    def __isub__(self: Any, other: Any) -> Any:
        for each in other._members():
            self.discard(each)
        return self

    union, intersection, difference = __or__, __and__, __sub__

    def issubset(self: Any, other: Any) -> Any:
        return not self - other

    def add(self: Any, item: Any) -> None:
        stored = it.stored(self, item)
        if stored not in self:
            it.push(self, stored)

    def update(self: Any, items: Any) -> None:
        for each in it.in_any_order(items):
            self.add(each)

    def discard(self: Any, item: Any) -> None:
        place = _find(self, item)
        if place >= 0:
            _remove(self, place, 1)

    def remove(self: Any, item: Any) -> None:
        it.require(item in self, "this item is not in the set.")
        self.discard(item)

    def clear(self: Any) -> None:
        _remove(self, 0, heap.length(self))

    def copy(self: Any) -> Any:
        return set(self)


class Mapping:
    def __len__(self: Any) -> Any:
        return _length(self) >> 1

    def __iter__(self: Any) -> Any:
        for place in range(0, _length(self), 2):
            it.require(place < _length(self), "this dict has changed its size while a loop went over it.")
            yield it.hidden(it.as_item(self, heap.item(self, place), 0), heap.shape_label(self))

    def __contains__(self: Any, key: Any) -> Any:
        return _find(self, key) >= 0

    def __getitem__(self: Any, key: Any) -> Any:
        place = _find(self, key)
        it.require(place >= 0, "this key is not in the dict.")
        return _item(self, place + 1, 1)

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        name, item = it.stored(self, key), it.stored(self, value, 1)
        place = _find(self, name)
        if place < 0:
            it.push(self, name)
            it.push(self, item, 1)
            heap.taint(self, it.label(name), heap.SHAPE)
        else:
            _set(self, place + 1, item, 1)

    def get(self: Any, key: Any, default: Any = None) -> Any:
        place = _find(self, key)
        return _item(self, place + 1, 1) if place >= 0 else default

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self: Any, key: Any, default: Any = MISSING) -> Any:
        if default is not MISSING and key not in self:
            return default
        value = Mapping.__getitem__(self, key)
        _remove(self, _find(self, key), 2)
        return value

    def __delitem__(self: Any, key: Any) -> None:
        self.pop(key)

    def keys(self: Any) -> Any:
        return iter(self)

    def values(self: Any) -> Any:
        return (value for _, value in self.items())

    def items(self: Any) -> Any:
        for number, key in enumerate(self):
            yield key, _item(self, 2 * number + 1, 1)

    def update(self: Any, other: Any) -> None:
        for key, value in other.items() if isinstance(other, dict) else other:
            self[key] = value

    def clear(self: Any) -> None:
        _remove(self, 0, heap.length(self))

    def copy(self: Any) -> Any:
        made = it.new_like(self)
        Mapping.update(made, self)
        return made


class Dict(Mapping):
    def __or__(self: Any, other: Any) -> Any:
        return self.copy().__ior__(other)

    def __ior__(self: Any, other: Any) -> Any:
        self.update(other)
        return self


class Counter(Mapping):
    def __getitem__(self: Any, key: Any) -> Any:
        return self.get(key, 0)

    def __delitem__(self: Any, key: Any) -> None:
        self.pop(key, 0)

    def update(self: Any, other: Any) -> None:
        for key, number in other.items() if isinstance(other, dict) else ((each, 1) for each in other):
            self[key] += number

    def most_common(self: Any, number: Any = None) -> Any:
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:number]

    def total(self: Any) -> Any:
        return sum(self.values())


class Span:
    def __contains__(self: Any, number: Any) -> Any:
        if not isinstance(number, int):
            return False
        start, stop, step = it.part_of(self, "start"), it.part_of(self, "stop"), it.part_of(self, "step")
        return (start <= number < stop if step > 0 else stop < number <= start) and (
            number - start
        ) % step == 0


CLASSES: dict[Tag, type] = {
    **{Tag.PLAYER: Player, Tag.ZONE: Zone, Tag.CARD: Card},
    **{Tag.LIST: List, Tag.TUPLE: Tuple, Tag.SET: Set, Tag.DICT: Dict, Tag.COUNTER: Counter},
}


# Python's own functions.


def abs_(number: Any) -> Any:
    return -number if number < 0 else int(number)


def divmod_(one: Any, other: Any) -> Any:
    return one // other, one % other


def pow_(base: Any, power: Any) -> Any:
    it.require(power >= 0, "a negative power is not a whole number.")
    return prod(base for _ in range(power))


def sum_(items: Any, start: Any = 0) -> Any:
    total = start
    for each in it.in_any_order(items):
        total = total + each
    return total


def prod(items: Any) -> Any:
    total = 1
    for each in it.in_any_order(items):
        total = total * each
    return total


def any_(items: Any) -> Any:
    for each in it.in_any_order(items):
        if each:
            return True
    return False


def all_(items: Any) -> Any:
    return not any(not each for each in it.in_any_order(items))


def next_(items: Any, default: Any = MISSING) -> Any:
    for each in it.generator(items):
        return each
    if default is MISSING:
        raise StopIteration("`next` finds nothing. Give it a default")
    return default


def iter_(items: Any) -> Any:
    yield from items


def min_(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _best(items, key, default, lambda one, other: one < other)


def max_(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _best(items, key, default, lambda one, other: one > other)


def _best(given: Any, key: Any, default: Any, beats: Any) -> Any:
    if len(given) == 2 and key is None:
        return given[1] if beats(given[1], given[0]) else given[0]
    items = given[0] if len(given) == 1 else given
    is_found = False
    for each in it.in_any_order(items) if key is None else items:
        rank = each if key is None else key(each)
        if not is_found or beats(rank, top):  # noqa: F821
            best, top, is_found = each, rank, True  # noqa: F841
    if default is MISSING:
        it.require(is_found, "this has nothing to take the least or the most of. Give it a `default`.")
        return best
    return best if is_found else default


def sorted_(items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    made = list(it.in_any_order(items) if key is None else items)
    made.sort(key=key, reverse=reverse)
    return made


def reversed_(items: Any) -> Any:
    made = list(items)
    made.reverse()
    yield from made


def enumerate_(items: Any, start: Any = 0) -> Any:
    number = int(start)
    for each in items:
        yield number, each
        number += 1


def zip_(first: Any, *others: Any, strict: Any = False) -> Any:
    if not others:
        yield from ((each,) for each in first)
    elif len(others) > 1:
        for one, rest in zip(first, zip(*others, strict=strict), strict=strict):
            yield it.prefixed(one, rest, len(others))
    elif it.is_generator(others[0]) and not it.is_generator(first) and not strict:
        yield from _zip_with_generator(list(first), others[0])
    else:
        yield from _zip_with_list(first, list(others[0]), strict)


def _zip_with_list(first: Any, second: Any, strict: Any) -> Any:
    place = 0
    for each in first:
        if place == len(second):
            it.require(not strict, "the lists in `zip` differ in length.")
            return
        yield each, second[place]
        place += 1
    it.require(not strict or place == len(second), "the lists in `zip` differ in length.")


def _zip_with_generator(first: Any, second: Any) -> Any:
    if first:
        for place, each in enumerate(second):
            yield first[place], each
            if place + 1 == len(first):
                return


def map_(function: Any, items: Any) -> Any:
    return (function(each) for each in items)


def filter_(function: Any, items: Any) -> Any:
    return (each for each in items if (each if function is None else function(each)))


def set_(items: Any = MISSING) -> Any:
    made = it.new(Tag.SET)
    if items is not MISSING:
        made.update(items)
    return made


def dict_(items: Any = MISSING) -> Any:
    made = it.new(Tag.DICT)
    if items is not MISSING:
        made.update(items)
    return made


def fromkeys(keys: Any, value: Any = None) -> Any:
    return dict_((each, value) for each in keys)


def counter(items: Any = MISSING) -> Any:
    made = it.new(Tag.COUNTER)
    if items is not MISSING:
        made.update(items)
    return made


def combinations(items: Any, size: Any) -> Any:
    pool, places = list(items), list(range(size))
    while size <= len(pool):
        yield tuple(pool[each] for each in places)
        last = size - 1
        while last >= 0 and places[last] == last + len(pool) - size:
            last -= 1
        if last < 0:
            return
        first = places[last] + 1
        for each in range(last, size):
            places[each] = first + each - last


def product(first: Any, second: Any) -> Any:
    others = list(second)
    return ((one, other) for one in list(first) for other in others)


def pairwise(items: Any) -> Any:
    listed = list(items)
    return ((listed[place - 1], listed[place]) for place in range(1, len(listed)))


def count(start: Any = 0) -> Any:
    number = int(start)
    while True:
        it.require(steps.has_fuel(), "this loop does not end, and nobody is asked anything in it.")
        yield number
        number += 1


def cycle(items: Any) -> Any:
    listed = list(items)
    for number in count():
        if not listed:
            return
        yield listed[number % len(listed)]


COMPILED_FORMS: dict[object, Any] = {
    **{abs: abs_, divmod: divmod_, pow: pow_, sum: sum_, math.prod: prod, any: any_, all: all_},
    **{next: next_, iter: iter_, min: min_, max: max_, sorted: sorted_, reversed: reversed_},
    **{enumerate: enumerate_, zip: zip_, map: map_, filter: filter_},
    **{set: set_, dict: dict_, dict.fromkeys: fromkeys, collections.Counter: counter},
    **{itertools.combinations: combinations, itertools.product: product, itertools.pairwise: pairwise},
    **{itertools.count: count, itertools.cycle: cycle, pieces.announce: announce},
}
