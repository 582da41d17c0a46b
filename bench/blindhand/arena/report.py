"""A run as one HTML file that needs nothing else, and its main plot as an image."""

import base64
import io
from importlib.resources import files
from pathlib import Path

import jinja2
import matplotlib
from matplotlib.figure import Figure

from blindhand.arena.plots import draw_all, draw_main
from blindhand.arena.summary import Summary
from blindhand.arena.summary_text import grids, headline, remarks


def write_report(summary: Summary, path: Path) -> None:
    source = files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    page = template.render(
        plan=summary.plan,
        headline=headline(summary.plan),
        grids=grids(summary),
        remarks=remarks(summary),
        plots=[
            (title, base64.b64encode(_image(figure, "svg")).decode())
            for title, figure in draw_all(summary)
        ],
    )
    path.write_text(page, "utf-8")


def write_plot(summary: Summary, path: Path) -> None:
    path.write_bytes(_image(draw_main(summary).figure, path.suffix[1:].lower()))


def _image(figure: Figure, kind: str) -> bytes:
    """With no date or random ids in it, so that the same results give the same file."""
    image = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "blindhand"}):
        unsigned = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
        figure.savefig(image, format=kind, dpi=150, metadata=unsigned)
    return image.getvalue()
