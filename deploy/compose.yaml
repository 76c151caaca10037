# Tutti behind Caddy, which gets and renews a certificate for DOMAIN:
#   DOMAIN=music.example.org MUSIC=/srv/music docker compose --file deploy/compose.yaml up --detach
name: tutti

services:
  tutti:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    environment:
      TUTTI_FOLDERS: /music
      TUTTI_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN to the server's name}/
      TUTTI_TRUSTED_PROXY: 172.28.44.2
    volumes:
      - data:/var/lib/tutti
      - ${MUSIC:?Set MUSIC to the music folder}:/music:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 15s
    ulimits:
      nofile: 65536

  caddy:
    image: caddy:2
    restart: unless-stopped
    depends_on:
      tutti:
        condition: service_healthy
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: tutti:8440
    volumes:
      - ./proxies/root.Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      default:
        ipv4_address: 172.28.44.2

networks:
  default:
    ipam:
      config:
        # Addresses are dealt from the upper half, so Caddy's is always free.
        - subnet: 172.28.44.0/24
          ip_range: 172.28.44.128/25
          gateway: 172.28.44.1

volumes:
  data:
  certificates:
