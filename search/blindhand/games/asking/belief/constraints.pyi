from blindhand.games.asking.belief.facts import Facts

class Constraints:
    def __init__(self, facts: Facts, is_used: bytes | bytearray | None = None) -> None: ...
