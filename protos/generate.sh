#!/bin/sh
# Writes the Python code for the .proto files beside them, or under the folder given.
set -eu
out=${1:-protos}
python -m grpc_tools.protoc -I protos --python_out="$out" --mypy_out="quiet:$out" \
    protos/blindhand/v1/*.proto
python -m grpc_tools.protoc -I protos --grpc_python_out="$out" --mypy_grpc_out="quiet:$out" \
    protos/blindhand/v1/bot.proto protos/blindhand/v1/referee.proto
