from blindhand.games.books_of_time.components.component_tables import ComponentTables
from blindhand.learning.architecture import Architecture
from blindhand.learning.network import Network

ARCHITECTURE: Architecture
POINTS_AN_OUTPUT: int
UNITS: int

class Value:
    def __init__(self, compiled: ComponentTables, network: Network) -> None: ...
    @property
    def network(self) -> Network: ...
