# A proxy, two nodes, one Redis, and PostgreSQL for finished races. See docs/operators/deploy.md.
name: samedeal

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 131072
  logging:
    driver: local  # rotates, unlike the default

x-node: &node
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  # Any other SAMEDEAL_* setting goes in this file.
  env_file:
    - path: .env
      required: false
  environment:
    SAMEDEAL_HOST: 0.0.0.0
    SAMEDEAL_PORT: "8765"
    SAMEDEAL_REDIS_URL: redis://redis:6379
    SAMEDEAL_ARCHIVE_URL: postgresql://samedeal@postgres:5432/samedeal
    # Only the proxy can reach a node, from whichever private range Docker chose.
    SAMEDEAL_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  networks: [nodes, store]
  depends_on:
    redis:
      condition: service_healthy
    # Play doesn't wait for the archive.
    postgres:
      condition: service_started

services:
  proxy:
    <<: *service
    image: haproxy:2.6-alpine
    ports:
      - ${HTTP_PORT:-8765}:8080
    environment:
      HTTP_BIND: ":8080"
      LOCAL_PORT: "8404"
      NODE1: node1:8765
      NODE2: node2:8765
    volumes:
      - ./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    networks: [public, nodes]
    # The image's own stop signal would wait for every player to leave.
    stop_signal: SIGTERM
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8404/serving"]
      interval: 5s
      timeout: 3s
      start_period: 30s
    depends_on:
      node1:
        condition: service_healthy
      node2:
        condition: service_healthy

  # The nodes' health check is in the Dockerfile.
  node1: *node
  node2: *node

  redis:
    <<: *service
    image: redis:8.8-alpine
    command: >-
      redis-server --appendonly yes --appendfsync always --save ""
      --maxmemory-policy noeviction --protected-mode no
    volumes:
      - redis-data:/data
      - ./deploy/restore-redis.sh:/restore-redis.sh:ro
    networks: [store]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      timeout: 3s
      start_period: 5m

  postgres:
    <<: *service
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: samedeal
      POSTGRES_DB: samedeal
      # Like Redis it has no password, since only the nodes can reach it.
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - postgres-data:/var/lib/postgresql/data
    networks: [store]
    healthcheck:
      # Over TCP, which the image keeps closed while it first makes the database.
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, samedeal]
      interval: 2s
      timeout: 3s
      start_period: 5m

networks:
  public:
  nodes:
    internal: true
  store:
    internal: true

volumes:
  redis-data:
  postgres-data:
