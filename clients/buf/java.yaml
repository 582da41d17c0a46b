# Needs protoc and gRPC's Java plugin. Debian names it grpc_java_plugin, and others protoc-gen-grpc-java.
version: v2
managed:
  enabled: true # the package is com.blindhand.v1, with a file for each message
plugins:
  - protoc_builtin: java
    out: src/main/java
  - local: grpc_java_plugin
    out: src/main/java
