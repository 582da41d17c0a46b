"""The load commands run and count soundly. Their timings are not judged here."""

import json

import pytest
from typer.testing import CliRunner

from blindhand.cli.main import app


def figures(*flags):
    result = CliRunner().invoke(
        app, ["bench", "quartetnary", "--json", *flags], catch_exceptions=False
    )
    worst_last = sorted(json.loads(result.stdout), key=lambda figure: figure["value"])
    return {figure["name"]: figure for figure in worst_last}


@pytest.mark.benchmark
def test_the_service_benchmark_gives_each_figure():
    found = figures("--service", "--seconds", "0.02")
    assert found["one playout"]["value"] > 0
    assert found["moves from 20 ms searches"]["value"] > 0
    assert "illegal" not in found["twice capacity, by playouts"]["detail"]
    assert "guess" not in found["10 times capacity, by time"]["detail"]
    assert found["moves beside a costly caller"]["value"] > 0
