"""Each game's twin, by the game's id."""

from blindhand.reference.asking import GoFishTwin, QuartetsTwin
from blindhand.reference.books_of_time.twin import BooksOfTimeTwin
from blindhand.reference.twin import Twin

TWINS: dict[str, type[Twin]] = {
    "quartetnary": QuartetsTwin,
    "books-of-time": BooksOfTimeTwin,
    "go-fish": GoFishTwin,
}
