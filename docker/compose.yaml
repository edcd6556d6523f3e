# ZooKeeper, a naming node and three workers. Start it with docker/up.
name: mart

services:
  zookeeper:
    extends: {file: roles.yaml, service: zookeeper}
    volumes: [zookeeper:/data]

  naming:
    extends: {file: roles.yaml, service: naming}
    environment:
      MART_ZOOKEEPER: zookeeper:2181
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:${SQL_PORT:-5433}:5433
      - ${PUBLISH_ON:-127.0.0.1}:${HTTP_PORT:-8433}:8433
    volumes: [naming:/data]
    depends_on: [zookeeper, worker]

  worker:
    extends: {file: roles.yaml, service: worker}
    environment:
      MART_ZOOKEEPER: zookeeper:2181
    volumes: [workers:/data]
    depends_on: [zookeeper]

volumes:
  zookeeper:
  naming:
  workers:
