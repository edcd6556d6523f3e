package dev.mart.server.cluster;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.error.SqlError;

/// The catalog that one statement reads.
public final class Snapshot implements AutoCloseable {
    public Catalog catalog() {
        throw SqlError.unsupported("a cluster");
    }

    @Override
    public void close() {}
}
