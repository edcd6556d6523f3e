package dev.mart.engine.flow;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mart.common.error.SqlError;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Runs work on several threads at once.
public final class Lanes {
    private Lanes() {}

    /// Runs `body` for each lane from 0, the first on this thread, and returns when all have ended. A failure cancels
    /// the others, and is thrown.
    public static void run(int count, Cancellation cancellation, IntConsumer body) {
        IntConsumer guarded = lane -> {
            try {
                body.accept(lane);
            } catch (RuntimeException | Error failure) {
                cancellation.cancel(SqlError.from(failure));
            }
        };
        List<Thread> others = IntStream.range(1, count)
                .mapToObj(lane -> Thread.startVirtualThread(() -> guarded.accept(lane)))
                .toList();
        if (count > 0) {
            guarded.accept(0);
        }
        others.forEach(Uninterruptibles::joinUninterruptibly);
        cancellation.check();
    }

    /// The result of `body` for each item from 0, in order. See [#forEach].
    public static <T> List<T> map(int items, Workspace workspace, IntFunction<T> body) {
        AtomicReferenceArray<T> results = new AtomicReferenceArray<>(items);
        forEach(items, workspace, item -> results.set(item, body.apply(item)));
        return IntStream.range(0, items).mapToObj(results::get).toList();
    }

    /// Runs `body` for each item from 0, on as many lanes as the workspace has.
    public static void forEach(int items, Workspace workspace, IntConsumer body) {
        AtomicInteger next = new AtomicInteger();
        run(Math.min(items, workspace.lanes()), workspace.cancellation(), _ -> {
            for (int item = next.getAndIncrement(); item < items; item = next.getAndIncrement()) {
                workspace.checkpoint();
                body.accept(item);
            }
        });
    }
}
