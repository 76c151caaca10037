# A server, NATS, two relays, and Caddy in front of the relays. docs/relays.md says how to start it.
name: tutti-relays

x-tutti: &tutti
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  depends_on: [nats]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  # A relay takes up to 20 s to send its listeners away.
  stop_grace_period: 30s
  ulimits:
    nofile: 65536

services:
  nats:
    image: nats:2
    restart: unless-stopped
    command: [--config, /etc/nats.conf]
    # NATS reads a variable as it would its file, so the inner quotes keep a password text.
    environment:
      MAIN_PASSWORD: '"${MAIN_PASSWORD}"'
      ONE_PASSWORD: '"${ONE_PASSWORD}"'
      TWO_PASSWORD: '"${TWO_PASSWORD}"'
    volumes:
      - ./nats.conf:/etc/nats.conf:ro

  tutti:
    <<: *tutti
    environment:
      TUTTI_FOLDERS: /music
      TUTTI_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN to the server's name}/
      TUTTI_NATS: nats://main:${MAIN_PASSWORD:?Set MAIN_PASSWORD}@nats
      TUTTI_NATS_NAME: main
    volumes:
      - data:/var/lib/tutti
      - ${MUSIC:?Set MUSIC to the music folder}:/music:ro

  relay-one:
    <<: *tutti
    command: [relay]
    environment:
      TUTTI_NATS: nats://one:${ONE_PASSWORD:?Set ONE_PASSWORD}@nats
      TUTTI_NATS_NAME: main
      TUTTI_RELAY_NAME: one
      TUTTI_TRUSTED_PROXY: 172.28.45.2

  relay-two:
    <<: *tutti
    command: [relay]
    environment:
      TUTTI_NATS: nats://two:${TWO_PASSWORD:?Set TWO_PASSWORD}@nats
      TUTTI_NATS_NAME: main
      TUTTI_RELAY_NAME: two
      TUTTI_TRUSTED_PROXY: 172.28.45.2

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN}
      RELAYS: relay-one:8440 relay-two:8440
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      default:
        ipv4_address: 172.28.45.2

networks:
  default:
    ipam:
      config:
        # Addresses are dealt from the upper half, so Caddy's is always free.
        - subnet: 172.28.45.0/24
          ip_range: 172.28.45.128/25
          gateway: 172.28.45.1

volumes:
  data:
  certificates:
