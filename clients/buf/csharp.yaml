# Needs protoc and gRPC's C# plugin.
version: v2
managed:
  enabled: true # the namespace is Blindhand.V1
plugins:
  - protoc_builtin: csharp
    out: Generated
  - local: grpc_csharp_plugin
    out: Generated
