"""Random component sets, to test the rules and to see whether the bot's skill carries over.

python -m blindhand.reference.books_of_time.generator SEED > set.json
"""

import json
import random
import sys
from typing import Any

from blindhand.core.messages import from_tree
from blindhand.games.books_of_time.components.terms import ACTIONS, COLOURS
from blindhand.v1 import books_of_time_pb2 as pb

Tree = dict[str, Any]


def generate(seed: int, *, wild: bool = False) -> pb.BooksOfTimeComponents:
    """A full-size set with plausible amounts, or with `wild` one of any size and odd effects."""
    return from_tree(_Generator(seed, wild).components(), pb.BooksOfTimeComponents)


class _Generator:
    def __init__(self, seed: int, wild: bool) -> None:
        self.rng = random.Random(seed)
        self.name = f"{'wild' if wild else 'generated'}-{seed}"
        self.wild = wild
        self.symbols = {
            colour: [f"{colour[0]}{n}" for n in range(self.size(self.rng.randint(3, 4), 1, 8))]
            for colour in COLOURS
        }

    def size(self, usual: int, low: int, high: int) -> int:
        return self.rng.randint(low, high) if self.wild else usual

    def chance(self, usual: float) -> bool:
        return self.rng.random() < usual * (2.5 if self.wild else 1)

    def components(self) -> Tree:
        slots = self.size(self.rng.randint(4, 6), 2, 8)
        leaves = [
            {"id": f"leaf-{n}", "front": self.effect(2), "back": self.effect(2)}
            for n in range(self.size(23, 15, 64))
        ]
        for leaf in leaves[1::5]:
            leaf["front"] = leaves[0]["front"]
        return {
            "name": self.name,
            "slots": [self.price(4 - 4 * slot // slots) for slot in range(slots)],
            "books": [self.book(colour) for colour in COLOURS],
            "chronicle": {"cover": self.effect(2), "back_cover": self.effect(2), "leaves": leaves},
        }

    def book(self, colour: str) -> Tree:
        starting = [self.page(f"{colour}-start-{n}", colour) for n in range(self.size(2, 1, 3))]
        for page in starting:
            if not self.chance(0.2):
                del page["symbol"]
        pages = [self.page(f"{colour}-{n}", colour) for n in range(self.size(24, 8, 12))]
        for page, twin in zip(pages[::3], pages[1::3], strict=False):
            twin.update(page, id=twin["id"], back=twin["back"])
        spaces = self.size(self.rng.randint(5, 7), 1, 6)
        track = [
            {"price": self.price(1 + 4 * n // spaces), "benefit": self.effect(1 + 3 * n // spaces)}
            for n in range(spaces)
        ]
        track[-1]["price"] = self.goods(4, "pens", "paper")
        return {
            "colour": colour,
            "symbols": self.symbols[colour],
            "cover": self.effect(3),
            "back_cover": self.effect(3),
            "starting_pages": starting,
            "pages": pages,
            "track": track,
            "above_track": self.goods(3, "points", "points", "files"),
            "objectives": [self.stack(f"stack-{n}", colour) for n in range(4)],
        }

    def page(self, page_id: str, colour: str) -> Tree:
        return {
            "id": page_id,
            "symbol": self.rng.choice(self.symbols[colour]),
            "bonus": self.effect(self.rng.randint(1, 2), is_bonus=True),
            "front": self.effect(self.rng.randint(3, 5)),
            "back": self.effect(self.rng.randint(2, 4)),
        }

    def stack(self, stack_id: str, colour: str) -> Tree:
        symbols = self.symbols[colour]
        kind = self.rng.choice(["symbols", "groups", "different", "sequence"])
        wanted, gaps = self.rng.choices(symbols, k=5), self.rng.random() < 0.6
        tiles = []
        for level in range(self.size(3, 1, 4)):
            pages = level + 2 - self.wild
            groups = [(pages + 1) // 2, pages // 2][: min(len(symbols), pages)]
            asks: Tree = {
                "symbols": {"symbols": wanted[:pages]},
                "groups": {"groups": groups},
                "different": {"different": min(pages, len(symbols))},
                "sequence": {"sequence": wanted[:pages], "gaps": gaps},
            }
            tiles.append({"points": 7 * (level + 1) + self.rng.randrange(4), **asks[kind]})
        benefits = [self.effect(2, may_be_blank=False) for _ in range(self.size(2, 1, 4))]
        return {"id": stack_id, "benefits": benefits, "tiles": tiles}

    def goods(self, amount: int, *kinds: str) -> Tree:
        drawn = self.rng.choices(kinds, k=amount)
        return {kind: drawn.count(kind) for kind in drawn}

    def price(self, amount: int) -> Tree:
        rare = ("files", "points") if self.wild else ()
        return self.goods(amount, "pens", "paper", "pens", "paper", *rare)

    def colours(self, most: int) -> list[str]:
        return self.rng.choices([*COLOURS, "any", "any"], k=self.rng.randint(1, most))

    def count(self) -> Tree:
        kind = self.rng.choice(["pages", "pages", "different_symbols", "board", "steps"])
        (colour,) = self.colours(1)
        count: Tree = {kind: colour, "every": 3 if colour == "any" else self.size(1, 0, 2)}
        if kind == "pages" and colour != "any" and self.rng.random() < 0.5:
            count["symbol"] = self.rng.choice(self.symbols[colour])
        return count

    def grant(self, worth: int) -> Tree:
        grant: Tree = {"times": self.size(1, 0, 3)}
        if self.chance(0.2):
            (grant["colour"],) = self.colours(1)
        if worth > 2:
            grant["free"] = True
        elif worth > 1:
            grant["discount"] = self.price(self.rng.randint(1, 2))
        return grant

    def effect(self, worth: int, *, is_bonus: bool = False, may_be_blank: bool = True) -> Tree:
        if may_be_blank and self.wild and self.rng.random() < 0.08:
            return {}
        if self.chance(0.05):
            return {"one_of": [self.single(worth, is_bonus) for _ in range(self.size(2, 2, 4))]}
        return self.single(worth, is_bonus)

    def single(self, worth: int, is_bonus: bool) -> Tree:
        rng, effect = self.rng, Tree()
        if self.chance(0.06):
            by_count = {"count": self.count(), "at_least": rng.randint(1, 3)}
            effect["needs"] = rng.choice([{"board": self.colours(3)}, by_count])
            worth += 1
        if self.chance(0.12):
            effect["pay"] = rng.choice([self.price(1), self.price(2), {"discard": self.colours(2)}])
            worth += 2
        for part in ("draw", "write", "advance", "action"):
            if worth > 0 and self.chance(0.04 if is_bonus or part == "action" else 0.14):
                actions = [a for a in ACTIONS if not (is_bonus and a in ("activate", "turn"))]
                effect[part] = {
                    "draw": self.size(1, 1, 3),
                    "action": rng.sample(actions, self.size(1, 1, 3)),
                }.get(part) or self.grant(worth)
                worth -= 2 if part == "draw" else 3
        if worth > 2 and self.chance(0.15):
            effect["per"], worth = {**self.count(), "at_most": self.size(6, 0, 3)}, 1
        return effect | self.goods(max(worth, 0), *("pens", "paper", "points") * 2, "files")


if __name__ == "__main__":
    json.dump(_Generator(int(sys.argv[1]), wild=False).components(), sys.stdout, indent=1)
