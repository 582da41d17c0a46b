#!/bin/sh
# Builds the compiled core with sanitizers and coverage in build/fuzz, and fuzzes it.
# Usage: fuzz.sh INPUTS_IN_ALL PROCESSES "TARGET..." [libFuzzer's flags, or a saved input to replay]
set -eu
inputs=$1 processes=$2 targets=$3
shift 3

# The sanitizers' run-time library comes with atheris. The one check left out trips on Cython's
# own argument handling, which adds 0 to a null pointer.
unchecked=tests/fuzz/unchecked.txt
BLINDHAND_CHECKED=1 CC=clang LDSHARED="clang -shared" \
    CFLAGS="-fsanitize=address,undefined -fno-sanitize=pointer-overflow \
            -fno-sanitize-recover=all -fno-sanitize-link-runtime -fsanitize-ignorelist=$unchecked \
            -fsanitize-coverage=inline-8bit-counters,pc-table \
            -fsanitize-coverage-ignorelist=$unchecked" \
    python setup.py --quiet build --build-base build/fuzz --build-lib build/fuzz/lib \
    build_ext --parallel "$processes"

atheris=$(python -c 'import atheris; print(atheris.path())')
# libFuzzer looks for a mutator only as it is loaded, so that must be preloaded with it.
preload="$atheris/asan_with_fuzzer.so $(echo "$atheris"/atheris/custom_mutator.*.so)"
all='from tests.fuzz.shares import SHARES; print(*SHARES)'
# Python frees little at exit, so leaks are not looked for.
printf '%s\n' ${targets:-$(python -c "$all")} | xargs -P "$processes" -I TARGET \
    env LD_PRELOAD="$preload" PYTHONPATH=build/fuzz/lib OPENBLAS_NUM_THREADS=1 \
    ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16:replace_str=0:intercept_strlen=0:intercept_strchr=0:intercept_strndup=0:intercept_memcmp=0 \
    python -m tests.fuzz.run TARGET "$inputs" "$@"
