# RANGEFINDER_HOST=lab.example docker compose -f docker/compose.yaml -f docker/compose.tls.yaml up --build
# Caddy gets and renews a certificate for that name, which must lead to this machine.
services:
  server:
    command: [serve, --data, /data, --listen, 0.0.0.0, --public-url, "https://${RANGEFINDER_HOST:?name this server}/"]

  proxy:
    image: caddy:2
    command: [caddy, reverse-proxy, --from, "${RANGEFINDER_HOST}", --to, "server:7411"]
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    depends_on: [server]
    restart: unless-stopped

volumes:
  certificates:
