"""Games to play with `--game hearts` or `--game crazy-eights`, and to copy from."""
