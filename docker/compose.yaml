# docker compose -f docker/compose.yaml up --build
# The link is in the server's log. Only this machine can reach it; compose.tls.yaml lets others in.
services:
  server:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: rangefinder
    ports: ["127.0.0.1:7411:7411"]
    volumes: ["data:/data"]
    init: true
    restart: unless-stopped

volumes:
  data:
