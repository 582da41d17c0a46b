# Needs protoc-gen-go and protoc-gen-go-grpc. Put your own module's path in place of example.com/play.
version: v2
managed:
  enabled: true
  override:
    - file_option: go_package_prefix
      value: example.com/play/gen
plugins:
  - local: protoc-gen-go
    out: gen
    opt: paths=source_relative
  - local: protoc-gen-go-grpc
    out: gen
    opt: paths=source_relative
