"""Seeded, generated games. Each shows its variables as options, which the two forms of a game must agree on.

`python -m tests.tabletop.programs 0 200` tries those of 200 seeds.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from citadels_sim.catalogue import find_game

HEAD = """
from collections import Counter
from itertools import combinations, pairwise, product
from typing import NamedTuple
from citadels_sim.tabletop import *

SUITS, WORTH, STEPS = ("red", "blue", "gold"), {"red": 3, "blue": -2, "gold": 7}, [(0, 1), (2, -1), (3, 3)]
CARDS = Cards([{"name": f"{s} {n}", "suit": s, "rank": n, "copies": 1 + n % 2} for s in SUITS for n in range(4)])

class Spot(NamedTuple):
    x: int
    y: int = 2

def clamp(n, low=-5, high=9):
    if n < low:
        return low
    return high if n > high else n

def evens(items):
    for each in items:
        if each % 2 == 0:
            yield each

class Person(Player):
    hand = Zone()
    gold = 3
    notes = []

    def ask(self, n):
        return self.choose("number", range(abs(n) % 4 + 1))

class Generated(Game):
    players = Players(Person, 3)
    deck = Zone(CARDS)
    pile = Zone()
    grid = [[0, 1], [2, 3]]
    tally = {}

    def play(self):
        self.deck.shuffle()
        for p in self.players:
            self.deck.deal(3, to=p.hand)
        a, b, c, w = self.roll(9), -self.roll(5), 0, "red"
        xs, ys, d, s, t = [a, b, 4], [], {1: a}, {a}, (a, b)
"""
SHOWN = "(a, b, c, w, p, xs, ys, t, list(d.items()), sorted(s), self.grid, list(self.tally.items()), p.gold, p.notes, "
SHOWN += "list(p.hand), list(self.pile))"

# N is a number, B a truth, L a list of numbers, P a player, W a word, Z a zone and E an item of a comprehension.
FORMS = {
    "N": [
        *("(N + N)", "(N - N)", "(N * N % 101)", "(N // (N or 2))", "(N % (N or -3))", "-N", "abs(N)", "~N"),
        *(
            "(N & N)",
            "(N | N)",
            "(N ^ N)",
            "(N >> 1)",
            "(N % 4) ** 2",
            "divmod(N, 3)[1]",
            "int(B)",
            "(B + B)",
        ),
        *(
            "min(N, N)",
            "max(N, N, N)",
            "(N if B else N)",
            "(N or N)",
            "(N and N)",
            "clamp(N)",
            "clamp(N, high=N)",
        ),
        *(
            "len(L)",
            "sum(L)",
            "sum(evens(L))",
            "max(L, default=N)",
            "min(L + [N], key=lambda e: e % 3)",
            "L.count(N)",
        ),
        *(
            "(L + [N])[-1]",
            "([N] + L)[0]",
            "sum(e * N % 7 for e in L if e != N)",
            "next((e for e in L if e > N), N)",
        ),
        *(
            "d.get(N % 4, N)",
            "len(d)",
            "sum(d.values())",
            "len(s)",
            "max(s, default=0)",
            "t[N % 2]",
            "Spot(N).y",
        ),
        *(
            "Spot(y=N, x=N).x",
            "WORTH[W]",
            "WORTH.get(W, 0)",
            "STEPS[N % 3][1]",
            "SUITS.index(W)",
            "Counter(L)[N]",
        ),
        *("P.gold", "P.seat", "P.ask(N)", "len(Z)", "sum(k.rank for k in Z if k.suit == W)", "self.roll(4)"),
        *(
            "self.grid[N % 2][N % 2]",
            "self.pick([N, N])",
            "(Z.top or self.pick([*self.deck, *self.pile, *p.hand, *p.left.hand, *p.right.hand])).rank",
        ),
        *(
            "self.players.choose_together('bid', lambda q: range(q.seat + 2))[P]",
            "len({e % 3 for e in L} | s)",
        ),
    ],
    "B": [
        *("(N < N)", "(N == N)", "(N <= N < N)", "(N != N)", "(not N)", "(B and B)", "(B or B)", "(N in L)"),
        *(
            "(N not in (N, 2))",
            "(N in range(-2, 9, 3))",
            "(N in d)",
            "(N in s)",
            "(L == L)",
            "(L < L)",
            "bool(L)",
        ),
        *("(t >= (N, N))", "(P is P)", "(P in [P, P])", "(W == W)", "(W < W)", "(W in ['red', 'gold'])"),
        *("any(e > N for e in L)", "all(L)", "P.wants_to('agree')", "(self.pile.top in Z)", "(s == set(L))"),
        *("(d == {1: N})", "isinstance(self.pick([1, 'red', None]), str)", "(Z.top is None)"),
    ],
    "L": [
        *(
            "[N, N]",
            "(L + L)[:6]",
            "L[1:]",
            "L[::-1]",
            "L[N % 5 - 2 : N % 5]",
            "L[N % 7 - 3 :: -2]",
            "([N] * (N % 3))",
        ),
        *(
            "sorted(L)",
            "sorted(L, key=lambda e: (e % 3, -e), reverse=B)",
            "sorted(L, key=abs)",
            "list(reversed(L))",
        ),
        *(
            "list(range(N % 4))",
            "list(range(N % 5, -1, -2))",
            "[e + N for e in L]",
            "[e for e in L if e < N]",
        ),
        *(
            "[i * e % 9 for i, e in enumerate(L, 1)]",
            "[e - f for e, f in zip(list(xs), list(ys))]",
            "[*L, N][-5:]",
        ),
        *(
            "[e + f + g for e, f, g in zip(xs[:], [1, 2], t)]",
            "[e * f % 5 for e in L[:2] for f in range(2) if f or e]",
        ),
        *(
            "[e + f for e, f in combinations(L[:4], 2)]",
            "[f - e for e, f in pairwise(L)]",
            "list(map(abs, L))",
        ),
        *(
            "[e - f for e, f in product(L[:2], t)]",
            "list(filter(None, L))",
            "list(d)",
            "list(evens(L))",
            "(L or [N])",
        ),
        *(
            "[n for _, n in Counter(L).most_common(2)]",
            "[k.rank for k in sorted(Z, key=lambda k: k.name)][:5]",
        ),
        *(
            "[q.gold for q in self.players.starting_with(P)]",
            "[e + f for e, f in STEPS]",
            "sorted(s - set(L))",
        ),
    ],
    "P": [
        "P.left",
        "P.right",
        "self.players[N % 3 - 1]",
        "max(self.players, key=lambda q: q.gold)",
        "P.choose('who', self.players)",
    ],
    "W": [
        "SUITS[N % 3]",
        "(W if B else W)",
        "P.choose('suit', SUITS)",
        "max(W, W)",
        "min(WORTH, key=WORTH.get)",
    ],
    "Z": ["P.hand", "(Z if B else Z)"],
}
LEAVES = {
    "N": ["a", "b", "c", "1", "3", "(-2)", "0"],
    "B": ["True", "(a > b)", "(c % 2 == 0)"],
    "L": ["xs[:]", "list(ys)", "[1, 2, 3]", "p.notes.copy()"],
    "P": ["p"],
    "W": ["w", "'blue'"],
    "Z": ["self.deck", "self.pile", "p.hand"],
}
STATEMENTS = [
    *(
        "a = N % 50",
        "b = N % 20 - 10",
        "c += N % 5",
        "a, b = b, a",
        "w = W",
        "p = P",
        "xs = L[:6]",
        "ys = xs",
        "ys = L[:6]",
    ),
    *(
        "xs.append(N % 30)",
        "ys += L[:2]",
        "xs.insert(N % 9 - 4, N % 9)",
        "xs.sort(reverse=B)",
        "ys.reverse()",
        "ys.clear()",
    ),
    *(
        "if xs: c = xs.pop()",
        "if a in xs: xs.remove(a)",
        "if ys: ys[-1] += N % 3",
        "if xs: del xs[0]",
        "c, *ys = [N % 9] + L[:3]",
    ),
    *(
        "d[N % 4] = N % 40",
        "d.pop(N % 4, None)",
        "d.setdefault(N % 4, 5)",
        "d = {e % 4: e for e in xs}",
        "d |= {2: N % 9}",
    ),
    *("s.add(N % 5)", "s.discard(N % 5)", "s &= set(L)", "t = (N % 9, N % 9)", "a, c = t", "t = Spot(N % 9)"),
    *(
        "P.gold = N % 12",
        "p.gold += 1",
        "p.notes.append(N % 9)",
        "p.notes = xs",
        "self.grid[N % 2][N % 2] = N % 9",
    ),
    *(
        "self.tally[W] = self.tally.get(w, 0) + 1",
        "self.grid.reverse()",
        "P.score += N % 3",
        "del_me = (c := N % 8)",
    ),
    *(
        "Z.deal(N % 3, to=Z)",
        "Z.shuffle()",
        "self.pile.move_all(to=Z)",
        "if p.hand: p.choose('card', p.hand).move_to(Z, bottom=B)",
    ),
]
BLOCKS = [
    *(
        ["if B:"],
        ["if B:", "else:"],
        ["if B:", "elif B:", "else:"],
        ["for c in L[:3]:"],
        ["for c in range(N % 3):", "else:"],
    ),
    *(
        ["for p in self.players:"],
        ["for _ in self.rounds(2):"],
        ["for card in p.hand:"],
        ["while self.roll(3) > 1:"],
    ),
]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def filled(self, form, depth):
        def part(found):
            table = FORMS if depth > 0 and self.rng.random() < 0.7 else LEAVES
            return self.filled(self.rng.choice(table[found[0]]), depth - 1)

        return re.sub(r"\b[NBLPWZ]\b", part, form)

    def lines(self, number, depth=0, loop=None):
        for _ in range(number):
            roll = self.rng.random()
            if roll < 0.2 and depth < 2:
                for head in self.rng.choice(BLOCKS):
                    yield self.filled(head, 2)
                    inner = head if head.startswith(("for", "while")) else loop
                    yield from (
                        "    " + each for each in self.lines(self.rng.randint(1, 3), depth + 1, inner)
                    )
            elif roll < 0.3 and loop:
                moves = ["card.move_to(Z)"] if "card" in loop else []
                yield self.filled(f"if B: {self.rng.choice(['break', 'continue', *moves])}", 2)
            else:
                yield self.filled(self.rng.choice(STATEMENTS), 2)
            if roll > 0.85 and not depth:
                yield f'p.choose("show", [{SHOWN}])'


def program(seed, length=40):
    lines = [*Writer(seed).lines(length), f'p.choose("show", [{SHOWN}])']
    return HEAD + "".join(f"        {each}\n" for each in lines)


if __name__ == "__main__":
    for seed in range(*map(int, sys.argv[1:])):
        (file := Path(tempfile.gettempdir(), f"generated_{seed}.py")).write_text(program(seed))
        try:
            find_game(file)
            file.unlink()
        except ValueError as error:
            print(error)
