"""Keeps compiled rules on disk, and loads them with llvmlite, the small part of Numba."""

import contextlib
import fcntl
import functools
import hashlib
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import platformdirs

from blindhand.cards.compiler.program import ENTRY_POINT, Program
from blindhand.cards.runtime.acts import ACTS
from blindhand.cards.runtime.world import OFFSETS, PILE_BYTES

_BUILDER = "blindhand.cards.compiler.build"
_BUILDERS_FILES = ("build.py", "numba_types.py", "operators.py", "primitives.py", "shortcuts.py")
_X86_64_V3 = ("avx2", "bmi", "bmi2", "fma", "lzcnt", "movbe")
_CHECKSUM_BYTES = 32

_loaded: dict[str, tuple[Any, int]] = {}  # an engine must outlive its code


def entry_point(program: Program) -> int:
    """Gives the address of the compiled rules. Raises RulesError if they cannot be compiled."""
    key = hashlib.sha256(f"{program.digest} {_environment()}".encode()).hexdigest()[:40]
    if key not in _loaded:
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(_object_file(program, key)))
        engine.finalize_object()
        _loaded.setdefault(key, (engine, engine.get_function_address(ENTRY_POINT)))
    return _loaded[key][1]


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(_processor(), opt=2, jit=True)


def _processor() -> str:
    """Naming a family and not a model lets a cache be built on one machine and used on another."""
    features = llvm.get_host_cpu_features()
    return "x86-64-v3" if all(features.get(name) for name in _X86_64_V3) else ""


@functools.cache
def _environment() -> str:
    builder = b"".join(Path(__file__).with_name(name).read_bytes() for name in _BUILDERS_FILES)
    machine = llvm.get_process_triple(), _processor(), llvmlite.__version__
    return repr((hashlib.sha256(builder).hexdigest(), machine, OFFSETS, PILE_BYTES, ACTS))


def _object_file(program: Program, key: str) -> bytes:
    """A file begins with its checksum. Where none can be kept, each process compiles for itself."""
    folder = os.environ.get("BLINDHAND_CACHE") or platformdirs.user_cache_dir("blindhand")
    path = Path(folder, f"{key}.rules")
    with contextlib.suppress(OSError):
        if code := _checked(path.read_bytes()):
            return code
    with contextlib.ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file = stack.enter_context(path.open("a+b", buffering=0))
            fcntl.flock(file, fcntl.LOCK_EX)  # so that workers which start together compile it once
        except OSError:
            return _compile(program)
        if code := _checked(path.read_bytes()):
            return code
        code = _compile(program)
        with contextlib.suppress(OSError):
            file.truncate(0)
            file.write(hashlib.sha256(code).digest() + code)
        return code


def _checked(stored: bytes) -> bytes:
    code = stored[_CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == stored[:_CHECKSUM_BYTES] else b""


def _compile(program: Program) -> bytes:
    """Numba runs elsewhere, so that its memory and its settings are not this process's.

    It does not optimize each function, since the builder optimizes them all together at the end.
    """
    environment = {name: it for name, it in os.environ.items() if not name.startswith("NUMBA_")}
    environment |= {"NUMBA_OPT": "0", "NUMBA_COLOR_SCHEME": "no_color", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-P", "-W", "ignore", "-m", _BUILDER],
        input=pickle.dumps(program),
        capture_output=True,
        env=environment,
        check=False,
    )
    if done.returncode:
        raise RuntimeError(f"the compiler failed: {done.stderr.decode(errors='replace')[-2000:]}")
    outcome: bytes | Exception = pickle.loads(done.stdout)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
