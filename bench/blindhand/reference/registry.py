"""Each game's twin, by the game's id."""

from blindhand.reference.go_fish import GoFishTwin
from blindhand.reference.quartets import QuartetsTwin
from blindhand.reference.twin import Twin

TWINS: dict[str, type[Twin]] = {
    "quartetnary": QuartetsTwin,
    "go-fish": GoFishTwin,
}
