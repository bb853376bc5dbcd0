# LangGraph's server with Postgres, Redis and Qdrant. It has never been started: see docs/deployment.md.
name: clairfin

services:
  server:
    build: .
    restart: unless-stopped
    # Plain HTTP, so it is published to this machine alone. Put a proxy with TLS in front of it.
    ports: ["127.0.0.1:8123:8000"]
    env_file:
      - path: .env
        required: false
    environment:
      CLAIRFIN_TOKEN: ${CLAIRFIN_TOKEN:?Set CLAIRFIN_TOKEN in .env}
      CLAIRFIN_LIBRARY: /data/library
      HF_HOME: /data/models
      POSTGRES_URI: postgres://postgres:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/postgres?sslmode=disable
      REDIS_URI: redis://redis:6379
      QDRANT_URL: http://qdrant:6333
    volumes: ["data:/data"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
      qdrant: { condition: service_started }
    healthcheck:
      test: python /api/healthcheck.py
      interval: 30s
      start_period: 60s

  postgres:
    image: pgvector/pgvector:pg16
    restart: unless-stopped
    command: [postgres, -c, shared_preload_libraries=vector]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["threads:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -U postgres
      interval: 5s
      start_period: 10s

  redis:
    image: redis:6
    restart: unless-stopped
    healthcheck:
      test: redis-cli ping
      interval: 5s

  qdrant:
    image: qdrant/qdrant:v1
    restart: unless-stopped
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["vectors:/qdrant/storage"]

volumes:
  data:
  threads:
  vectors:
