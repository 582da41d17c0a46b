version: v2
clean: true
inputs:
  - directory: ../../protos
plugins:
  - local: protoc-gen-es
    out: src/generated
    opt: [target=ts, import_extension=js, json_types=true]
