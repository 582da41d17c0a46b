"""Compiles every .pyx under search/. Everything else is declared in pyproject.toml."""

import contextlib
import io
import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

ROOT = Path("search")
CHECKED = os.environ.get("BLINDHAND_CHECKED") == "1"  # bounds checks on, for debugging
COMPILED_BY_MAKE = os.environ.get("BLINDHAND_COMPILED_BY_MAKE") == "1"  # so not by pip as well
STABLE_ABI = os.environ.get("BLINDHAND_STABLE_ABI") == "1"  # one wheel for every Python from 3.11

# No fused multiply-add, so that a seed means the same on every processor.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"]
if CHECKED:
    FLAGS[:2] = ["-O1", "-g1", "-DCACHE_LINE=0"]
QUIET = ["-Wno-sign-compare", "-Wno-unused-function"]  # both are about code that Cython adds


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.relative_to(ROOT).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[str(ROOT)],
        depends=[header.as_posix() for header in ROOT.rglob("*.h")],
        extra_compile_args=FLAGS + QUIET,
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if STABLE_ABI else [],
        py_limited_api=STABLE_ABI,
    )


def translate(extensions: list[Extension]) -> list[Extension]:
    """Runs Cython, and fails where it would only hint that GIL-free code takes the GIL."""
    messages = io.StringIO()
    try:
        with contextlib.redirect_stderr(messages):
            translated: list[Extension] = cythonize(
                extensions,
                build_dir="build/checked" if CHECKED else "build/cython",
                include_path=[str(ROOT)],
                compiler_directives={
                    "language_level": 3,
                    "auto_pickle": False,
                    "boundscheck": CHECKED,
                    "cdivision": True,
                    "initializedcheck": CHECKED,
                    "wraparound": False,
                },
            )
    finally:
        sys.stderr.write(messages.getvalue())
    if "performance hint" in messages.getvalue() and not CHECKED:  # whose checks cause hints
        for module in translated:
            Path(module.sources[0]).unlink()  # or the next build would pass unchecked
        sys.exit("A nogil function takes the GIL: declare it noexcept. See the hint above.")
    return translated


SOURCES = [] if COMPILED_BY_MAKE else sorted(ROOT.rglob("*.pyx"))

# A module left from an older checkout would hide the Python file that has taken its name.
for built in ROOT.rglob("*.so"):
    if not built.with_name(built.name.partition(".")[0] + ".pyx").exists():
        built.unlink()

setup(
    ext_modules=translate([extension(source) for source in SOURCES]),
    options={
        "build": {"build_base": "build/wheel"} if STABLE_ABI else {},
        "build_ext": {"parallel": os.cpu_count()},
        "bdist_wheel": {"py_limited_api": "cp311"} if STABLE_ABI else {},
    },
)
