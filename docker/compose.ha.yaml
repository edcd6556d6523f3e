# Three ZooKeepers, two naming nodes and three workers: any one container may fail. Start it with "docker/up --ha".
name: mart-ha

x-ensemble: &ensemble zookeeper-1:2888:3888,zookeeper-2:2888:3888,zookeeper-3:2888:3888
x-zookeeper: &zookeeper zookeeper-1:2181,zookeeper-2:2181,zookeeper-3:2181

services:
  zookeeper-1:
    extends: {file: roles.yaml, service: zookeeper}
    environment: {MART_ID: 1, MART_ENSEMBLE: *ensemble}
    volumes: [zookeeper-1:/data]

  zookeeper-2:
    extends: {file: roles.yaml, service: zookeeper}
    environment: {MART_ID: 2, MART_ENSEMBLE: *ensemble}
    volumes: [zookeeper-2:/data]

  zookeeper-3:
    extends: {file: roles.yaml, service: zookeeper}
    environment: {MART_ID: 3, MART_ENSEMBLE: *ensemble}
    volumes: [zookeeper-3:/data]

  naming-1:
    extends: {file: roles.yaml, service: naming}
    environment: {MART_ZOOKEEPER: *zookeeper, MAY_STAND_BY: "true"}
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:${SQL_PORT:-5433}:5433
      - ${PUBLISH_ON:-127.0.0.1}:${HTTP_PORT:-8433}:8433
    volumes: [naming-1:/data]
    depends_on: [zookeeper-1, zookeeper-2, zookeeper-3, worker]

  naming-2:
    extends: {file: roles.yaml, service: naming}
    environment: {MART_ZOOKEEPER: *zookeeper, MAY_STAND_BY: "true"}
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:${SECOND_SQL_PORT:-5434}:5433
      - ${PUBLISH_ON:-127.0.0.1}:${SECOND_HTTP_PORT:-8434}:8433
    volumes: [naming-2:/data]
    depends_on: [zookeeper-1, zookeeper-2, zookeeper-3, worker]

  worker:
    extends: {file: roles.yaml, service: worker}
    environment: {MART_ZOOKEEPER: *zookeeper}
    volumes: [workers:/data]
    depends_on: [zookeeper-1, zookeeper-2, zookeeper-3]

volumes:
  zookeeper-1:
  zookeeper-2:
  zookeeper-3:
  naming-1:
  naming-2:
  workers:
