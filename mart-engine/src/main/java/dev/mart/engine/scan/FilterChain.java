package dev.mart.engine.scan;

import dev.mart.engine.segment.Blocks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One lane's filters, kept in the order that has been dropping rows most cheaply.
final class FilterChain {
    /// An optional filter that passes more than this share of rows costs more than it saves.
    private static final double USELESS_PASS_RATE = 0.9;
    /// Data may change along a table, so every this many morsels the useless filters are tried again.
    private static final int MORSELS_BETWEEN_TRIALS = 64;

    /// A filter, with what it has been seen to do.
    private static final class Link {
        final RowFilter filter;
        final int written;
        double passRate = 0.5;
        double cost = 1;

        @Nullable
        Blocks boundTo;

        RowTest test = new RowTest.Known(true);

        Link(RowFilter filter, int written) {
            this.filter = filter;
            this.written = written;
        }

        @SuppressWarnings("ReferenceEquality")
        void bind(Blocks blocks) {
            if (boundTo != blocks) {
                test = filter.bind(blocks);
                cost = test.cost();
                boundTo = blocks;
            }
        }

        double costPerDroppedRow() {
            return cost / (1.001 - passRate);
        }
    }

    private final List<Link> links = new ArrayList<>();
    private int morsels;

    FilterChain(List<RowFilter> filters) {
        filters.forEach(filter -> links.add(new Link(filter, links.size())));
    }

    void apply(Blocks blocks, Selection selection) {
        boolean trial = morsels++ % MORSELS_BETWEEN_TRIALS == 0;
        List<Link> fallible = new ArrayList<>(0);
        for (Link link : links) {
            RowFilter.Role role = link.filter.role();
            if (selection.count() == 0
                    || (role == RowFilter.Role.OPTIONAL && link.passRate > USELESS_PASS_RATE && !trial)) {
                continue;
            }
            link.bind(blocks);
            if (role == RowFilter.Role.FALLIBLE && link.test instanceof RowTest.RowByRow) {
                fallible.add(link);
            } else {
                run(link, blocks, selection, trial);
            }
        }
        fallible.sort(Comparator.comparingInt(link -> link.written));
        fallible.forEach(link -> run(link, blocks, selection, trial));
        links.sort(Comparator.comparingDouble(Link::costPerDroppedRow));
    }

    private static void run(Link link, Blocks blocks, Selection selection, boolean trial) {
        int before = selection.count();
        if (before > 0) {
            selection.apply(link.test, blocks);
            // A few rows say little, so they move the estimate little.
            double weight = (trial ? 1 : 0.5) * before / (before + 32);
            link.passRate += weight * ((double) selection.count() / before - link.passRate);
        }
    }
}
