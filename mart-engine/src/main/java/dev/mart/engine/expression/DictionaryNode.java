package dev.mart.engine.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.mart.common.error.SqlError;
import dev.mart.common.type.Layout;
import dev.mart.engine.key.KeySpace;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.CodedVector;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A deterministic expression of a few columns. Where they have codes, and it has met as many rows as those have
/// combinations, it computes its value for each combination, and from then on only looks rows up.
final class DictionaryNode implements Node {
    static final int MAX_COLUMNS = 3;

    /// Each thread reads one segment, and so one dictionary, at a time.
    private static final int REMEMBERED_SPACES = 2 * Runtime.getRuntime().availableProcessors();

    /// Unlike the entries of one dictionary, most of these may be values that no row has.
    private static final int MAX_NUMBERS = 1 << 12;

    private static final int MAX_COMBINATIONS = 1 << 14;

    /// What is known of one space. The thread that brings `rowsToWait` down to zero fills in the `results`.
    private static final class Memo {
        final KeySpace space;
        final AtomicLong rowsToWait;
        volatile @Nullable FlatVector results;

        /// For a condition, 1 for each slot where it is true, and where it is false.
        final Supplier<byte[]> isTrue = Suppliers.memoize(() -> flags(true));

        final Supplier<byte[]> isFalse = Suppliers.memoize(() -> flags(false));

        Memo(KeySpace space) {
            this.space = space;
            rowsToWait = new AtomicLong(space.size());
        }

        private byte[] flags(boolean outcome) {
            byte[] flags = new byte[space.size()];
            for (int slot : Positions.of(requireNonNull(results), outcome)) {
                flags[slot] = 1;
            }
            return flags;
        }

        int[] slotsOf(Batch keys) {
            int[] slots = new int[keys.size()];
            space.findSlots(keys, slots, keys.columns().size() == 1 ? slots : new int[slots.length]);
            return slots;
        }
    }

    private final List<Integer> columns;

    /// Reads the columns by their places in that list.
    private final Node expression;

    /// A number that no selected row has could then cost any time and memory, as in `repeat('x', n)`.
    private final boolean growsWithNumbers;

    private final AtomicReferenceArray<@Nullable Memo> memos = new AtomicReferenceArray<>(REMEMBERED_SPACES);
    private final AtomicInteger memosMade = new AtomicInteger();

    DictionaryNode(List<Integer> columns, Node expression, boolean growsWithNumbers) {
        this.growsWithNumbers = growsWithNumbers;
        this.columns = columns;
        this.expression = expression;
    }

    @Override
    public Vector evaluate(Selection rows) {
        Selection own = rows.project(columns);
        Memo memo = filledMemo(own);
        if (memo == null) {
            return expression.evaluate(own.gatheredIfSingle());
        }
        FlatVector results = requireNonNull(memo.results);
        Batch keys = own.gathered();
        return columns.size() == 1 && keys.column(0) instanceof CodedVector coded
                ? coded.withEntries(results)
                : new DictionaryVector(memo.slotsOf(keys), results);
    }

    @Override
    public int[] where(Selection rows, boolean outcome) {
        Selection own = rows.project(columns);
        Memo memo = filledMemo(own);
        if (memo == null) {
            return expression.where(own.gatheredIfSingle(), outcome);
        }
        byte[] passes = (outcome ? memo.isTrue : memo.isFalse).get();
        int[] positions = memo.slotsOf(own.gathered());
        int count = 0;
        for (int i = 0; i < positions.length; i++) {
            int slot = positions[i];
            positions[count] = i;
            count += passes[slot];
        }
        return Positions.withoutNulls(positions, count, null);
    }

    private @Nullable Memo filledMemo(Selection rows) {
        KeySpace space = spaceOf(rows);
        if (space == null) {
            return null;
        }
        Memo memo = memoOf(space);
        if (memo.results == null) {
            long waited = memo.rowsToWait.getAndAdd(-rows.size());
            if (waited > 0 && waited <= rows.size()) {
                memo.results = evaluateSlots(space);
            }
        }
        return memo.results == null ? null : memo;
    }

    private @Nullable KeySpace spaceOf(Selection rows) {
        List<Coding> axes = new ArrayList<>(columns.size());
        for (Vector column : rows.batch().columns()) {
            // Some of a block's decimals, once picked out, have no codes.
            if (!(column instanceof CodedVector coded)
                    || (coded.coding() instanceof Coding.Distances numbers
                            && (growsWithNumbers
                                    || numbers.size() > MAX_NUMBERS
                                    || (rows.rows() != null && numbers.layout() != Layout.LONG)))) {
                return null;
            }
            axes.add(coded.coding());
        }
        return KeySpace.of(axes, axes.size() == 1 ? Integer.MAX_VALUE : MAX_COMBINATIONS)
                .orElse(null);
    }

    private @Nullable FlatVector evaluateSlots(KeySpace space) {
        try {
            Batch keys = space.keysOf(Rows.range(0, space.size()));
            // Flat, so that the parts of the expression do not each remember their own results too.
            Batch flat = new Batch(Lists.transform(keys.columns(), Vector::flatten), keys.size());
            return expression.evaluate(Selection.all(flat)).flatten();
        } catch (SqlError _) {
            // No row may ever have the slot that failed. Going row by row raises the error only if one does.
            return null;
        }
    }

    private Memo memoOf(KeySpace space) {
        for (int i = 0; i < memos.length(); i++) {
            Memo memo = memos.get(i);
            if (memo != null && memo.space.isSameAs(space)) {
                return memo;
            }
        }
        Memo memo = new Memo(space);
        memos.set(Math.floorMod(memosMade.getAndIncrement(), memos.length()), memo);
        return memo;
    }
}
