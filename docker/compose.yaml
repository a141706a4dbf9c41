# docker compose -f docker/compose.yaml up --build
# The link is in the server's log. To add workers: --scale worker=3
services:
  server:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: rangefinder
    command: [serve, --data, /data, --listen, 0.0.0.0, --nats, "nats://nats:4222"]
    # Only this machine can reach it. For others, put a proxy in front and add --public-url above.
    ports: ["127.0.0.1:7411:7411"]
    volumes: ["data:/data"]
    depends_on: [nats]
    init: true
    restart: unless-stopped

  # NATS and the worker are optional: without them, leave out --nats and depends_on above.
  nats:
    image: nats:2.9
    command: [--jetstream]
    restart: unless-stopped

  worker:
    image: rangefinder
    pull_policy: never
    command: [worker, --nats, "nats://nats:4222"]
    depends_on: [server]
    healthcheck:
      disable: true
    init: true
    restart: unless-stopped

volumes:
  data:
