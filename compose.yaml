# Two replicas behind HAProxy, on this machine's loopback. See docs/guides/deploy.md.
x-replica: &replica
  build: .
  environment:
    BLINDHAND_DRAIN_DELAY: "1" # so that HAProxy sees a replica leave before it does
    BLINDHAND_TOKEN: # passed on, if it is set
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  restart: unless-stopped

services:
  a: *replica
  b: *replica
  proxy:
    image: haproxy:3.2-alpine
    volumes:
      - ./server/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    environment:
      GRPC_FRONT: 0.0.0.0:50051
      HTTP_FRONT: 0.0.0.0:8080
      GRPC_A: a:50051
      HTTP_A: a:8080
      GRPC_B: b:50051
      HTTP_B: b:8080
    ports:
      - 127.0.0.1:50051:50051
      - 127.0.0.1:8080:8080
    depends_on:
      a: {condition: service_healthy}
      b: {condition: service_healthy}
    restart: unless-stopped
