"""A run as one HTML file that needs nothing else, and its main plot as an image."""

import base64
import io
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import jinja2
import matplotlib
from matplotlib.figure import Figure

from blindhand.arena.charts import Plot
from blindhand.arena.results import Plan
from blindhand.arena.summary_text import Text


def write_report(plan: Plan, text: Text, plots: Iterable[Plot], path: Path) -> None:
    source = files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    images = [(title, base64.b64encode(_image(figure, "svg")).decode()) for title, figure in plots]
    path.write_text(template.render(plan=plan, plots=images, **text._asdict()), "utf-8")


def write_plot(plot: Plot, path: Path) -> None:
    path.write_bytes(_image(plot.figure, path.suffix[1:].lower()))


def _image(figure: Figure, kind: str) -> bytes:
    """With no date or random ids in it, so that the same results give the same file."""
    image = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "blindhand"}):
        unsigned = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
        figure.savefig(image, format=kind, dpi=150, metadata=unsigned)
    return image.getvalue()
