package dev.mart.engine.scan;

import com.google.common.primitives.Ints;
import dev.mart.engine.flow.Morsels;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.segment.Block;
import dev.mart.engine.segment.BlockRows;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/// Reads `columns` of the rows that pass every filter.
public final class BlockScan implements Source {
    /// Fewer are most often read in less time than it takes to wake a thread and to merge what it made.
    private static final int BATCHES_WORTH_LANES = 32;

    private record Morsel(Blocks blocks, int from, int to) {}

    private final List<Morsel> morsels = new ArrayList<>();
    private final List<Integer> columns;
    private final List<RowFilter> filters;
    private final boolean leavesCoded;
    private final Workspace workspace;
    private final int largestMorsel;

    /// If it `leavesCoded`, the columns are [BlockRows].
    public BlockScan(
            List<? extends Blocks> inputs,
            List<Integer> columns,
            List<RowFilter> filters,
            boolean leavesCoded,
            Workspace workspace) {
        this.leavesCoded = leavesCoded;
        this.columns = columns;
        this.filters = filters;
        this.workspace = workspace;
        int largest = 0;
        for (Blocks blocks : inputs) {
            if (!RowFilter.anyExcludes(filters, blocks)) {
                for (int from = 0; from < blocks.rows(); from += Segments.MAX_ROWS) {
                    morsels.add(new Morsel(blocks, from, Math.min(blocks.rows(), from + Segments.MAX_ROWS)));
                }
                largest = Math.max(largest, blocks.rows());
            }
        }
        largestMorsel = Math.min(largest, Segments.MAX_ROWS);
    }

    /// The rows that pass every filter, in order.
    public static int[] passingRows(Blocks blocks, List<RowFilter> filters, Workspace workspace) {
        BlockScan scan = new BlockScan(List.of(blocks), List.of(), filters, false, workspace);
        Lane lane = scan.new Lane();
        return Ints.concat(scan.morsels.stream()
                .map(morsel -> {
                    workspace.checkpoint();
                    return lane.select(morsel);
                })
                .map(selection -> selection.rows(0, selection.count()))
                .toArray(int[][]::new));
    }

    /// The rows of the segments that the zones did not exclude.
    public long rowsToTest() {
        return morsels.stream().mapToLong(morsel -> morsel.to() - morsel.from()).sum();
    }

    @Override
    public void run(Supplier<Sink> sinks) {
        Morsels work = new Morsels(morsels.size(), workspace, Lane::new);
        if (rowsToTest() < (long) BATCHES_WORTH_LANES * workspace.batchRows()) {
            work.runAloneAtFirst(sinks);
        } else {
            work.run(sinks);
        }
    }

    private Vector slice(Block block, int from, int to) {
        return leavesCoded ? BlockRows.slice(block, from, to) : block.slice(from, to);
    }

    private Vector pick(Block block, int[] rows) {
        return leavesCoded ? BlockRows.select(block, rows) : block.select(rows, rows.length);
    }

    private final class Lane implements Morsels.Reader {
        private final FilterChain chain = new FilterChain(filters);
        private final Selection selection = new Selection(largestMorsel);

        Selection select(Morsel morsel) {
            selection.reset(morsel.from(), morsel.to());
            long[] deleted = morsel.blocks().deletedRows();
            if (deleted != null) {
                selection.drop(deleted);
            }
            chain.apply(morsel.blocks(), selection);
            return selection;
        }

        @Override
        public boolean read(int index, Sink sink) {
            Morsel morsel = morsels.get(index);
            int count = select(morsel).count();
            if (count == 0) {
                return true;
            }
            Block[] blocks = new Block[columns.size()];
            Arrays.setAll(blocks, i -> morsel.blocks().block(columns.get(i)));
            boolean whole = count == morsel.to() - morsel.from();
            for (int from = 0; from < count; from += workspace.batchRows()) {
                int to = Math.min(count, from + workspace.batchRows());
                int[] rows = whole ? null : selection.rows(from, to);
                List<Vector> vectors = new ArrayList<>(blocks.length);
                for (Block block : blocks) {
                    vectors.add(
                            rows == null ? slice(block, morsel.from() + from, morsel.from() + to) : pick(block, rows));
                }
                workspace.checkpoint();
                if (!sink.accept(new Batch(vectors, to - from))) {
                    return false;
                }
            }
            return true;
        }
    }
}
