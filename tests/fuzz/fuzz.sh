#!/bin/sh
# Builds the compiled core with sanitizers and coverage in build/fuzz, and fuzzes it.
# Usage: fuzz.sh INPUTS_A_TARGET "TARGET..." [libFuzzer's flags, or a saved input to replay]
set -eu
runs=$1 targets=$2
shift 2

# The sanitizers' run-time library comes with atheris. The one check left out trips on Cython's
# own argument handling, which adds 0 to a null pointer.
BLINDHAND_CHECKED=1 CC=clang LDSHARED="clang -shared" \
    CFLAGS="-fsanitize=address,undefined -fno-sanitize=pointer-overflow \
            -fno-sanitize-recover=all -fno-sanitize-link-runtime \
            -fsanitize-coverage=inline-8bit-counters,pc-table" \
    python setup.py --quiet build --build-base build/fuzz --build-lib build/fuzz/lib

atheris=$(python -c 'import atheris; print(atheris.path())')
# libFuzzer looks for a mutator only as it is loaded, so that must be preloaded with it.
mutator=$(echo "$atheris"/atheris/custom_mutator.*.so)
all='from blindhand.games.registry import GAMES; print("documents", *(g.id for g in GAMES))'
for target in ${targets:-$(python -c "$all")}; do
    echo "== $target"
    preload="$atheris/asan_with_fuzzer.so"
    [ "$target" = documents ] || preload="$preload $mutator"
    # Python frees little at exit, so leaks are left to `blindhand bench --soak`.
    LD_PRELOAD=$preload ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16 \
        PYTHONPATH=build/fuzz/lib \
        python -m tests.fuzz.run "$target" -runs="$runs" "$@"
done
