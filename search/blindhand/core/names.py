"""Finding things by id or display name, however a person typed it."""

import unicodedata
from collections.abc import Iterable, Sequence

from blindhand.core.errors import InvalidArgumentError, quote

MAX_NAME_LENGTH = 200
_LEAST_LIKENESS = 60  # of 100
_NO_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def fold(text: str) -> str:
    """Drops what does not tell names apart: letter case, accents and stray spaces."""
    if len(text) > 4 * MAX_NAME_LENGTH:
        return text  # it names nothing, and normalizing can make a text 18 times as long
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).translate(_NO_ACCENTS)
    return " ".join(text.casefold().split())


def suggest(text: str, choices: Iterable[str]) -> str:
    """The end of an error message that offers the nearest choice, or nothing if none is near."""
    from rapidfuzz import fuzz  # a client of a server seldom needs it

    typed = fold(text[:MAX_NAME_LENGTH])
    rated = ((fuzz.ratio(typed, folded := fold(choice)), folded, choice) for choice in choices)
    likeness, _, nearest = max(rated, default=(0.0, "", ""))
    return f"; did you mean {quote(nearest)}?" if likeness >= _LEAST_LIKENESS else ""


class Names:
    """Numbers the things of one kind, such as "card". Ids outrank display names and plurals.

    `aliases` are further spellings, each with its thing's number, which count where no other does.
    """

    def __init__(
        self,
        kind: str,
        ids: Sequence[str],
        names: Sequence[str] = (),
        plurals: Sequence[str] = (),
        aliases: Iterable[tuple[str, int]] = (),
    ) -> None:
        self.kind = kind
        self.ids = tuple(ids)
        self.names = tuple(names or ids)
        self.plurals = tuple(plurals or self.names)
        self.exact = {id_: index for index, id_ in enumerate(self.ids)}
        self._folded: dict[str, list[int]] = {fold(name): [i] for i, name in enumerate(plurals)}
        for index, name in enumerate(self.names):
            self._folded.setdefault(fold(name), []).append(index)
        self._folded.update({fold(id_): [index] for index, id_ in enumerate(self.ids)})
        further: dict[str, list[int]] = {}
        for alias, index in aliases:
            if index not in (matches := further.setdefault(fold(alias), [])):
                matches.append(index)
        self._folded = further | self._folded

    def __len__(self) -> int:
        return len(self.ids)

    def find(self, text: str, field: str, help: str = "") -> int:
        """The number of the thing that `text` names. `field` is where the text stands.

        `help` ends the error for an unknown name that is near to none.
        """
        if (index := self.exact.get(text)) is not None:
            return index
        if not text.strip():
            raise InvalidArgumentError(field, f"a {self.kind} is required{help}")
        matches = self._folded.get(fold(text), [])
        if not matches:
            hint = suggest(text, self.ids + self.names) or help
            raise InvalidArgumentError(field, f"unknown {self.kind} {quote(text)}{hint}")
        if len(matches) > 1:
            ids = ", ".join(quote(self.ids[match]) for match in matches[:4])
            raise InvalidArgumentError(field, f"{quote(text)} may be any of {ids}; give the id")
        return matches[0]

    def find_all(self, texts: Iterable[str], field: str) -> list[int]:
        """The same for a repeated field."""
        return [
            self.exact[text] if text in self.exact else self.find(text, f"{field}[{index}]")
            for index, text in enumerate(texts)
        ]
