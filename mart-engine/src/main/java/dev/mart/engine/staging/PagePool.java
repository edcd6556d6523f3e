package dev.mart.engine.staging;

import com.google.common.math.IntMath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/// Arrays of codes that are not in use. Any thread may call.
final class PagePool {
    static final int PAGE_CODES = 1 << 11;
    private static final int PAGE_BYTES = PAGE_CODES * Integer.BYTES;
    /// A small write does not take a whole page for each column.
    private static final int FEW_CODES = 16;

    /// The whole process shares these, which go uncounted as a batch in flight does. A writer that is short of memory
    /// can then still use pages again.
    private static final Queue<int[]> SHARED = new ArrayBlockingQueue<>((16 << 20) / PAGE_BYTES);

    private final Deque<int[]> surplus = new ArrayDeque<>();

    /// A whole page, or for few `codes` perhaps just an array with room for them.
    synchronized int[] take(int codes) {
        int[] spare = !surplus.isEmpty() ? surplus.pop() : codes < FEW_CODES ? null : SHARED.poll();
        return spare != null ? spare : new int[IntMath.ceilingPowerOfTwo(Math.min(codes, PAGE_CODES))];
    }

    synchronized void giveBack(List<int[]> pages) {
        for (int[] page : pages) {
            if (page.length == PAGE_CODES && !SHARED.offer(page)) {
                surplus.push(page);
            }
        }
    }

    synchronized long surplusBytes() {
        return (long) surplus.size() * PAGE_BYTES;
    }

    /// Returns whether there was any.
    synchronized boolean dropSurplus() {
        boolean hadAny = !surplus.isEmpty();
        surplus.clear();
        return hadAny;
    }
}
