"""The gRPC and HTTP transports around an engine."""
