package dev.mart.server.cluster;

import dev.mart.common.catalog.Catalog;
import dev.mart.server.leader.Retention;

/// The catalog that one statement reads: one committed version, and its own transaction's changes. The version's
/// segments are kept until it is closed.
public final class Snapshot implements AutoCloseable {
    private final Retention.Pin pin;
    private final Catalog catalog;

    Snapshot(Retention.Pin pin, Catalog catalog) {
        this.pin = pin;
        this.catalog = catalog;
    }

    /// Its tables do not list the rows that the transaction itself has appended, though its queries read them.
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public void close() {
        pin.close();
    }
}
