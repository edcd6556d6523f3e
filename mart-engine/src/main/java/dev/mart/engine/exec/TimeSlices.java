package dev.mart.engine.exec;

import com.google.common.base.Suppliers;
import com.google.common.base.Ticker;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.jspecify.annotations.Nullable;

/// Has long tasks give way to new ones, which are most often a dashboard's and nearly done. While a new task runs
/// and there are more lanes than processors, the lanes of a long one rest for nine tenths of the time.
final class TimeSlices {
    /// The processors are the process's, however many nodes it has.
    static final TimeSlices OF_PROCESS =
            new TimeSlices(Ticker.systemTicker(), TimeSlices::lacksProcessors, LockSupport::parkNanos);

    private static final Supplier<VirtualThreadSchedulerMXBean> SCHEDULER =
            Suppliers.memoize(() -> ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class));
    private static final long NEW_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /// Well above [#NEW_NANOS], so that the tasks of one query do not give way to each other.
    private static final long LONG_NANOS = TimeUnit.MILLISECONDS.toNanos(750);

    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long REST_NANOS = 9 * SLICE_NANOS;

    /// How soon a resting lane notices that a processor is free.
    private static final long NAP_NANOS = TimeUnit.MILLISECONDS.toNanos(3);

    private final Ticker clock;
    private final BooleanSupplier crowded;
    private final LongConsumer nap;
    private final SequencedSet<Share> running = new LinkedHashSet<>();
    private final ThreadLocal<@Nullable Long> lastRest = new ThreadLocal<>();
    private volatile @Nullable Share newest;

    TimeSlices(Ticker clock, BooleanSupplier crowded, LongConsumer nap) {
        this.crowded = crowded;
        this.clock = clock;
        this.nap = nap;
    }

    /// One running task.
    final class Share implements AutoCloseable {
        private final long start = clock.read();

        private Share() {}

        /// Each of the task's lanes calls it between batches.
        void giveWay() {
            long now = clock.read();
            if (now - start > LONG_NANOS && hasNewTask(now)) {
                rest(now);
            }
        }

        @Override
        public void close() {
            synchronized (TimeSlices.this) {
                running.remove(this);
                newest = running.isEmpty() ? null : running.getLast();
            }
        }
    }

    synchronized Share join() {
        Share share = new Share();
        running.add(share);
        newest = share;
        return share;
    }

    private static boolean lacksProcessors() {
        VirtualThreadSchedulerMXBean scheduler = SCHEDULER.get();
        return scheduler.getMountedVirtualThreadCount() + scheduler.getQueuedVirtualThreadCount()
                > Runtime.getRuntime().availableProcessors();
    }

    private boolean hasNewTask(long now) {
        Share share = newest;
        return share != null && now - share.start < NEW_NANOS;
    }

    private void rest(long from) {
        Long last = lastRest.get();
        if (last == null || from - last >= SLICE_NANOS) {
            long now = from;
            while (now - from < REST_NANOS && hasNewTask(now) && crowded.getAsBoolean()) {
                nap.accept(NAP_NANOS);
                now = clock.read();
            }
            lastRest.set(now);
        }
    }
}
