# A team's server. docs/server.md says how to start it.
x-carmel: &carmel
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://carmel@postgres/carmel
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, for instance in a file named .env}
    REDIS_URL: redis://redis
    CARMEL_URL: ${CARMEL_URL:-http://localhost:8000}
    CARMEL_OFFLINE: ${CARMEL_OFFLINE:-0}
  volumes:
    - carmel:/data

x-health: &health >-
  import json, sys, urllib.request as r;
  sys.exit(not json.load(r.urlopen(r.Request(sys.argv[1], headers={"Host": "localhost"})))[sys.argv[2]])

services:
  web:
    <<: *carmel
    command: serve --only web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, *health, "http://localhost:8000/healthz", database]
      interval: 5s
      start_period: 60s

  worker:
    <<: *carmel
    command: serve --only worker
    depends_on:
      web: { condition: service_healthy } # it migrates the database
    healthcheck:
      test: [CMD, python, -c, *health, "http://web:8000/healthz", worker]
      start_period: 60s

  beat:
    <<: *carmel
    command: serve --only beat
    depends_on:
      web: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, *health, "http://web:8000/healthz", scheduler]
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: carmel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username carmel
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save "" --maxmemory-policy noeviction
    healthcheck:
      test: redis-cli ping
      interval: 5s

volumes:
  carmel:
  postgres:
