from blindhand.learning.architecture import Architecture
from blindhand.learning.network import Network

def architectures() -> dict[str, Architecture]: ...

class Value:
    sets: Network
    wins: Network
    def __init__(self, sets: Network, wins: Network) -> None: ...
