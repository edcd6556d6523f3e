package dev.mart.engine.staging;

import java.util.ArrayList;
import java.util.List;

/// A list of codes in pages, so that it grows without a copy and takes little more memory than it needs.
final class CodeList {
    private final PagePool pool;
    /// All are full but the last. Only a first one may be less than a whole page.
    private final List<int[]> pages = new ArrayList<>();
    private int[] last = new int[0];
    private int usedInLast;

    CodeList(PagePool pool) {
        this.pool = pool;
    }

    /// Appends the codes at `rows` of `source`, with `shift` added to all but [Vector#NULL_ROW].
    void append(int[] source, int[] rows, int shift) {
        for (int from = 0; from < rows.length; ) {
            if (usedInLast == last.length) {
                makeRoom(rows.length - from);
            }
            int count = Math.min(rows.length - from, last.length - usedInLast);
            int[] page = last;
            int first = usedInLast;
            for (int i = 0; i < count; i++) {
                int code = source[rows[from + i]];
                page[first + i] = (code + shift) | (code >> (Integer.SIZE - 1));
            }
            usedInLast += count;
            from += count;
        }
    }

    private void makeRoom(int codes) {
        if (last.length == PagePool.PAGE_CODES) {
            last = pool.take(PagePool.PAGE_CODES);
            usedInLast = 0;
        } else {
            int[] larger = pool.take(usedInLast + codes);
            System.arraycopy(last, 0, larger, 0, usedInLast);
            last = larger;
            pages.clear();
        }
        pages.add(last);
    }

    /// `into` must be as long as the list.
    void copyTo(int[] into) {
        int first = 0;
        for (int[] page : pages) {
            System.arraycopy(page, 0, into, first, Math.min(page.length, into.length - first));
            first += page.length;
        }
    }

    /// Empties the list, and gives its pages back.
    void clear() {
        pool.giveBack(pages);
        pages.clear();
        last = new int[0];
        usedInLast = 0;
    }

    long retainedBytes() {
        return (long) Integer.BYTES * last.length * pages.size();
    }
}
