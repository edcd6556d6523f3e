package dev.mart.engine.aggregate;

import com.google.common.base.Suppliers;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.key.KeySpace;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Groups that are numbered by their slots in a [KeySpace], so that a row finds its group with no look-up, and no key
/// is stored. Two slots may have equal keys. One thread adds rows; after that any may read.
final class DenseGroups {
    private final Grouping grouping;
    private final KeySpace space;
    private final boolean[] used;
    private final List<Accumulator> accumulators;
    private final Supplier<Integer> size = Suppliers.memoize(this::countUsed);
    private int[] slots = new int[0];
    private int[] scratch = new int[0];

    DenseGroups(Grouping grouping, KeySpace space, Workspace workspace) {
        this.grouping = grouping;
        this.space = space;
        used = new boolean[space.size()];
        accumulators = Accumulators.forSlots(grouping, used, workspace);
    }

    /// Whether a slot that no row has costs no more than a word for each aggregate, and results can be merged again.
    static boolean suits(Grouping grouping) {
        return !grouping.keys().isEmpty()
                && grouping.calls().stream().allMatch(call -> Accumulators.isOneWord(call, grouping.inputTypes()))
                && grouping.split()
                        .filter(split -> split.partial().equals(grouping))
                        .isPresent();
    }

    static long bytesFor(Grouping grouping, KeySpace space) {
        return (1L + (long) Long.BYTES * grouping.calls().size()) * space.size();
    }

    KeySpace space() {
        return space;
    }

    /// Returns false, having added nothing, if some row has no slot.
    boolean tryAdd(Batch batch) {
        Batch keys = batch.project(grouping.keys());
        if (!space.covers(keys)) {
            return false;
        }
        if (slots.length != batch.size()) {
            slots = new int[batch.size()];
        }
        if (scratch.length < batch.size()) {
            scratch = new int[batch.size()];
        }
        space.findSlots(keys, slots, scratch);
        Accumulators.addToSlots(accumulators, slots, batch, used);
        return true;
    }

    /// The slots in use, once all rows are added.
    int size() {
        return size.get();
    }

    /// The slots in use from `from` up to `to`, counted from `from`.
    int[] usedSlots(int from, int to) {
        return Rows.where(Arrays.copyOfRange(used, from, to), true);
    }

    /// The aggregates of the [#usedSlots] that are `listed`.
    Batch aggregates(int from, int to, int[] listed) {
        return Accumulators.results(accumulators, from, to).keep(listed);
    }

    /// Each group's keys and results, made as they are read.
    Iterable<Batch> results(int batchRows) {
        int step = slotsPerBatch(batchRows);
        return () -> IntStream.iterate(0, from -> from < used.length, from -> from + step)
                .mapToObj(from -> {
                    int to = Math.min(used.length, from + step);
                    int[] listed = usedSlots(from, to);
                    return keysOf(from, listed).beside(aggregates(from, to, listed));
                })
                .filter(batch -> batch.size() > 0)
                .iterator();
    }

    Batch keysOf(int from, int[] listed) {
        int[] inSpace = new int[listed.length];
        Arrays.setAll(inSpace, i -> from + listed[i]);
        return space.keysOf(inSpace);
    }

    /// How many slots tend to hold a batch of groups.
    int slotsPerBatch(int batchRows) {
        return Math.clamp((long) batchRows * used.length / Math.max(1, size()), 1, used.length);
    }

    long retainedBytes() {
        long bytes = used.length;
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.retainedBytes();
        }
        return bytes;
    }

    private int countUsed() {
        int count = 0;
        for (boolean flag : used) {
            count += Nulls.bit(flag);
        }
        return count;
    }
}
