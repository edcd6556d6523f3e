package dev.mart.engine.staging;

import com.google.common.math.IntMath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/// Arrays of codes that are not in use. Any thread may call.
final class PagePool {
    static final int PAGE_CODES = 1 << 11;
    private static final int PAGE_BYTES = PAGE_CODES * Integer.BYTES;
    /// So many go uncounted, as a batch in flight does. A writer that is short of memory can then still use pages
    /// again.
    private static final int UNCOUNTED_PAGES = (16 << 20) / PAGE_BYTES;

    private final Deque<int[]> spares = new ArrayDeque<>();

    /// A whole page, or for few `codes` perhaps just an array with room for them.
    synchronized int[] take(int codes) {
        return spares.isEmpty() ? new int[IntMath.ceilingPowerOfTwo(Math.min(codes, PAGE_CODES))] : spares.pop();
    }

    synchronized void giveBack(List<int[]> pages) {
        for (int[] page : pages) {
            if (page.length == PAGE_CODES) {
                spares.push(page);
            }
        }
    }

    synchronized long surplusBytes() {
        return (long) Math.max(0, spares.size() - UNCOUNTED_PAGES) * PAGE_BYTES;
    }

    /// Returns whether there was any.
    synchronized boolean dropSurplus() {
        int before = spares.size();
        while (spares.size() > UNCOUNTED_PAGES) {
            spares.removeLast();
        }
        return spares.size() < before;
    }
}
