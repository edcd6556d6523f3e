# The three roles, which compose.yaml and compose.ha.yaml extend. Neither secret has a default: docker/up makes them.
services:
  node:
    image: ${MART_IMAGE:-mart:local}
    pull_policy: never
    restart: unless-stopped
    stop_grace_period: 30s
    cap_drop: [ALL]
    environment:
      MART_CLUSTER_SECRET: ${MART_CLUSTER_SECRET:?run docker/up, which makes the secrets}

  zookeeper:
    extends: node
    command: zookeeper
    mem_limit: ${ZOOKEEPER_MEMORY:-512m}
    environment:
      MART_PORT: 2181

  naming:
    extends: node
    command: naming
    mem_limit: ${NAMING_MEMORY:-2g}
    environment:
      # From inside, even a client on the host's loopback is remote. The entrypoint needs to know.
      PUBLISH_ON: ${PUBLISH_ON:-127.0.0.1}
      MART_ADMIN_PASSWORD: ${MART_ADMIN_PASSWORD:?run docker/up, which makes the secrets}

  worker:
    extends: node
    command: worker
    mem_limit: ${WORKER_MEMORY:-2g}
    scale: ${WORKERS:-3}
    environment:
      MART_PORT: 7433
      MART_JOIN: "true"
