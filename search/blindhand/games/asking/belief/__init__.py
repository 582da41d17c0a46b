"""This package finds and samples the deals that fit a log and the hands that are known."""
