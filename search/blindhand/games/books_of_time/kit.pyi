from blindhand.games.books_of_time.components import ComponentSet

class CompiledKit:
    def __init__(self, components: ComponentSet) -> None: ...
