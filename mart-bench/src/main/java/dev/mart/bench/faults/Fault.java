package dev.mart.bench.faults;

import java.util.Locale;

/// What can be done to the cluster.
enum Fault {
    KILL_WORKER,
    PAUSE_WORKER,
    CUT_OFF_WORKER,
    KILL_LEADER,
    PAUSE_LEADER,
    CUT_OFF_LEADER,
    KILL_ZOOKEEPER,
    PAUSE_ZOOKEEPER,
    WIPE_WORKER,
    WIPE_LEADER,
    FLIP_BYTES,
    DRAIN_AND_ADD;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
