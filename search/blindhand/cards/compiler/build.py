"""Compiles a Program. It runs as a process of its own, with pickles on its input and output."""

import gc
import math
import os
import pickle
import re
import sys
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import types
from numba.core.errors import NumbaError

from blindhand.cards.compiler.cache import target_machine
from blindhand.cards.compiler.numba_types import ADVICE_MARK, WORLD, Game, describe
from blindhand.cards.compiler.primitives import PRIMITIVES
from blindhand.cards.compiler.program import ENTRY_POINT, Program, RulesError

_FILE = "<rules>"
# Numba's functions give a status, which is 0 unless they raise, and take two places for results.
_WRAPPER = """
define i32 @{name}(ptr %world, i64 %code, ptr %data) {{
  %result = alloca i64
  %error = alloca ptr
  %status = call i32 @"{entry}"(ptr %result, ptr %error, ptr %world, i64 %code, ptr %data)
  ret i32 %status
}}
"""
_CAUSES = {
    r"Cannot unify (.*?) and (.*?) for '(?:v_)?([A-Za-z_]\w*)": (
        "{2} is sometimes {0} and sometimes {1}; keep it to one kind"
    ),
    r"Cannot unify (.*?) and (.*?) for '": "this is sometimes {0} and sometimes {1}; keep to one",
    r"Can't unify return type": "this function returns values of different kinds; keep to one",
    r"'v_(\w+)[^']*'.* (?:not defined|undefined)": "{0} is used before it has a value",
    r">>> (\w+)\((.*)\)": "{0} does not work on {1}",
    r"": "this cannot be compiled; rules work on numbers, words, cards, and lists of one kind",
}


def build(program: Program) -> bytes:
    """Gives an object file that needs nothing of Numba's or of Python's."""
    Game.use(program)
    source, signature = "\n".join(program.lines), (WORLD, types.int64, WORLD)
    names: dict[str, Any] = {"math": math, "__name__": "rules", **PRIMITIVES, **program.constants}
    exec(compile(source, _FILE, "exec"), names)
    jit = numba.njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
    for name in re.findall(r"(?m)^def (\w+)", source):
        names[name] = _for_any_values(jit(names[name]))
    try:
        names["entry"].compile(signature)
    except NumbaError as error:
        raise _explained(program, str(error)) from None
    entry = names["entry"].overloads[signature]
    text = entry.library.get_llvm_str()
    return _optimized(text + _WRAPPER.format(name=ENTRY_POINT, entry=entry.fndesc.llvm_func_name))


def _for_any_values(function: Any) -> Any:
    """Numba would compile a function again for each constant that it is called with."""
    resolve = function.get_call_template
    function.get_call_template = lambda kinds, named: resolve([*map(types.unliteral, kinds)], named)
    return function


def _optimized(text: str) -> bytes:
    machine, module = target_machine(), llvm.parse_assembly(text)
    for value in [*module.functions, *module.global_variables]:
        if not value.is_declaration and value.name != ENTRY_POINT:
            value.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = options.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def _explained(program: Program, message: str) -> RulesError:
    """Numba's message runs to pages, and tells of the innermost function first."""
    found = re.search(rf'File "{_FILE}", line (\d+)', message)
    place = program.places[int(found[1]) - 1 if found else -1]
    message = message[: found.start()] if found else message
    if advice := re.search(f"{ADVICE_MARK}(.*?){ADVICE_MARK}", message):
        return RulesError(place, advice[1])
    message = re.sub(r"Literal\[int\]\(-?\d+\)", "int64", message)
    for kind in (types.int64, types.float64, types.boolean, types.none):
        message = re.sub(rf"\b{kind}\b", describe(kind), message)
    matches = ((re.search(pattern, message), text) for pattern, text in _CAUSES.items())
    return RulesError(place, next(text.format(*it.groups()) for it, text in matches if it))


if __name__ == "__main__":
    gc.disable()  # little of what Numba makes is garbage, and looking takes a tenth of the time
    try:
        outcome: bytes | RulesError = build(pickle.load(sys.stdin.buffer))
    except RulesError as refusal:
        outcome = refusal
    pickle.dump(outcome, sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)  # and freeing it takes as long
