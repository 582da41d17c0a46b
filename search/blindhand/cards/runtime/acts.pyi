ACTS: tuple[str, ...]
