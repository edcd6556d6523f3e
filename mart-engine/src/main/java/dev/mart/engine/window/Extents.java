package dev.mart.engine.window;

import dev.mart.engine.vector.Rows;
import java.util.Arrays;
import java.util.function.Function;

/// For each row of a page, the rows of the span from `starts[i]` up to `ends[i]`. There are none if the start is
/// not before the end.
record Extents(int[] starts, int[] ends) {
    /// Each row by itself.
    static Extents ofRows(Page page) {
        return new Extents(Rows.range(page.first(), page.end()), Rows.range(page.first() + 1, page.end() + 1));
    }

    int size(int row) {
        return Math.max(0, ends[row] - starts[row]);
    }

    /// The part of each extent that is before `limits[i]`.
    Extents before(int[] limits) {
        int[] cut = new int[ends.length];
        Arrays.setAll(cut, i -> Math.min(ends[i], limits[i]));
        return new Extents(starts, cut);
    }

    /// The part of each extent that is not before `limits[i]`.
    Extents from(int[] limits) {
        int[] cut = new int[starts.length];
        Arrays.setAll(cut, i -> Math.max(starts[i], limits[i]));
        return new Extents(cut, ends);
    }

    /// Finds the rows that share each row's number. It is given each page once, in order.
    static final class Finder {
        private final Span span;
        private final Span.Cursor cursor;
        private final Function<Page, long[]> numbersOf;
        private int start;
        private int end;

        Finder(Span span, Function<Page, long[]> numbersOf) {
            this.span = span;
            this.numbersOf = numbersOf;
            cursor = span.cursor();
        }

        Extents of(Page page) {
            long[] numbers = numbersOf.apply(page);
            int[] starts = new int[numbers.length];
            int[] ends = new int[numbers.length];
            for (int i = 0; i < numbers.length; i++) {
                if (page.first() + i == end) {
                    start = end;
                    int next = skip(numbers, i + 1, numbers[i]);
                    end = next < numbers.length ? page.first() + next : endInLaterPage(page.end(), numbers[i]);
                }
                starts[i] = start;
                ends[i] = end;
            }
            return new Extents(starts, ends);
        }

        private int endInLaterPage(int firstRow, long number) {
            for (int row = firstRow; row < span.rows(); ) {
                Page page = cursor.pageOf(row);
                row += skip(numbersOf.apply(page), 0, number);
                if (row < page.end()) {
                    return row;
                }
            }
            return span.rows();
        }

        private static int skip(long[] numbers, int from, long number) {
            int at = from;
            while (at < numbers.length && numbers[at] == number) {
                at++;
            }
            return at;
        }
    }
}
