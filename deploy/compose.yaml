# Weilu behind HTTPS on one machine. Copy example.env to .env first; docs/ops/deploying.md has the rest.
name: weilu

# Docker's default keeps every line for ever, on the database's disk.
x-logging: &logging
  driver: local

x-weilu: &weilu
  image: weilu:${WEILU_RELEASE:-latest}
  pull_policy: never
  env_file: .env
  environment:
    DATABASE_URL: ${DATABASE_URL:-postgresql://weilu:${POSTGRES_PASSWORD}@postgres/weilu}
    REDIS_URL: ${REDIS_URL:-redis://valkey}
    SECRET_KEY: ${SECRET_KEY:?Set SECRET_KEY in .env}
  volumes:
    # Holds the media and the ledger of erasures, unless a bucket does.
    - state:/var/lib/weilu
    - downloads:/var/cache/weilu
  depends_on: &services
    postgres: { condition: service_healthy }
    valkey: { condition: service_healthy }
  init: true
  logging: *logging
  restart: unless-stopped
  # Calls have two minutes to finish, and then their last words are recognised.
  stop_grace_period: 3m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-web: &web
  <<: *weilu
  command: [web, --host, 0.0.0.0]
  depends_on:
    <<: *services
    # So that the proxy stops last, and the calls through it can drain.
    proxy: { condition: service_started }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
    interval: 10s
    # The first start downloads the models.
    start_period: 30m

services:
  proxy:
    image: caddy:2
    environment:
      WEILU_PUBLIC_URL: ${WEILU_PUBLIC_URL:?Set WEILU_PUBLIC_URL in .env}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./upstreams.caddy:/etc/caddy/upstreams.caddy:ro
      - certificates:/data
    logging: *logging
    restart: unless-stopped

  web-1:
    <<: *web
    build: { context: .., dockerfile: deploy/Dockerfile }
  web-2: *web

  alerts:
    <<: *weilu
    command: [worker, alerts]
  extraction:
    <<: *weilu
    command: [worker, extraction, --concurrency, "2"]
  sync:
    <<: *weilu
    command: [worker, sync]
  media:
    <<: *weilu
    command: [worker, media]
  scheduler:
    <<: *weilu
    command: [scheduler]

  postgres:
    image: postgres:18
    command:
      - postgres
      - --max_connections=200
      # A failed statement and its row would put people's words in the log.
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
      # Every query is about one elder: see docs/ops/sizing.md.
      - --jit=off
      - --random_page_cost=1.1
      - --max_parallel_workers_per_gather=0
    environment:
      POSTGRES_USER: weilu
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes: ["database:/var/lib/postgresql"]
    shm_size: 256mb
    stop_grace_period: 2m
    logging: *logging
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, weilu]
      interval: 5s
      start_period: 2m
    restart: unless-stopped

  valkey:
    image: valkey/valkey:9
    # It only carries nudges, so it keeps nothing.
    command: [valkey-server, --save, ""]
    logging: *logging
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  certificates:
  database:
  downloads:
  state:
