package dev.mart.node.store;

import java.util.concurrent.locks.Lock;

/// Takes several locks at once.
public final class Locks {
    private Locks() {}

    /// Runs `action` while holding all of `locks`, which every caller must give in the same order.
    public static void holding(Iterable<Lock> locks, Runnable action) {
        locks.forEach(Lock::lock);
        try {
            action.run();
        } finally {
            locks.forEach(Lock::unlock);
        }
    }
}
