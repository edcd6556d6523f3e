# One image for every role. docker/up builds the package, then this, from the root of the checkout.
ARG BASE_IMAGE=eclipse-temurin:25

FROM ${BASE_IMAGE} AS unpacked
ADD mart-cli/target/mart-*.tar.gz /unpacked/
RUN mv /unpacked/mart-* /opt/mart

FROM ${BASE_IMAGE}
RUN useradd --uid 10001 --no-create-home --home-dir /data mart && install -d -o mart -g mart /data
COPY --from=unpacked /opt/mart /opt/mart
COPY docker/entrypoint docker/healthcheck /opt/mart/bin/
USER 10001
# The heap is Mart's one memory budget. The rest of the container's limit is left for the JVM, RocksDB and sockets.
ENV PATH=/opt/mart/bin:$PATH MART_DATA=/data MART_LISTEN=0.0.0.0 MART_JAVA_OPTS=-XX:MaxRAMPercentage=65
VOLUME /data
EXPOSE 5433 8433
# Each check starts a process through the engine, which costs a small host more than the check itself.
HEALTHCHECK --interval=10s --timeout=10s --start-period=5m --retries=3 CMD ["healthcheck"]
ENTRYPOINT ["entrypoint"]
CMD ["start"]
