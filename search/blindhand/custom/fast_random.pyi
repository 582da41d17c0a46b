from random import Random

class FastRandom(Random):
    def __init__(self) -> None: ...
