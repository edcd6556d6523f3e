package dev.mart.node.query;

import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.management.VirtualThreadSchedulerMXBean;

/// Keeps a long query from holding up the others.
///
/// Lanes are virtual threads, which the JVM never takes off a processor; even one that yields can keep a new
/// thread waiting for good. So when a probe finds that threads are not getting their turn, the JVM is allowed a
/// carrier for each of them, and the operating system shares the processors out. That makes short queries a little
/// slower, so it lasts only while it is needed.
final class StarvationWatch {
    private static final Duration INTERVAL = Duration.ofMillis(50);
    /// The JVM's own default limit.
    private static final int MAX_CARRIERS = 256;
    /// A long query's lanes may all be resting or waiting at one check, but hardly at so many in a row.
    private static final int CALM_CHECKS = 4;

    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private final VirtualThreadSchedulerMXBean scheduler =
            ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
    private final int usualCarriers = scheduler.getParallelism();
    private final AtomicInteger waitingProbes = new AtomicInteger();

    private StarvationWatch() {}

    /// There is one watch in a process, however many nodes it has.
    static void ensureStarted() {
        if (!STARTED.getAndSet(true)) {
            Thread.ofPlatform().daemon().name("mart-starvation-watch").start(() -> new StarvationWatch().watch());
        }
    }

    private void watch() {
        long calmChecks = 0;
        while (true) {
            Uninterruptibles.sleepUninterruptibly(INTERVAL);
            long queued = scheduler.getQueuedVirtualThreadCount();
            long runnable = queued + scheduler.getMountedVirtualThreadCount();
            calmChecks = runnable < usualCarriers ? calmChecks + 1 : 0;
            if (waitingProbes.get() > 0) {
                scheduler.setParallelism(
                        Math.clamp(2 * runnable, scheduler.getParallelism(), Math.max(usualCarriers, MAX_CARRIERS)));
            } else if (calmChecks >= CALM_CHECKS) {
                scheduler.setParallelism(usualCarriers);
            }
            if (queued > 0 && waitingProbes.get() < MAX_CARRIERS) {
                probe();
            }
        }
    }

    /// The JVM picks a queue by who submits, and starves only some queues, so each probe comes from a new thread.
    private void probe() {
        waitingProbes.incrementAndGet();
        Thread.ofPlatform().daemon().start(() -> Thread.startVirtualThread(waitingProbes::decrementAndGet));
    }
}
