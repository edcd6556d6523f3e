package dev.mart.engine.expression;

import dev.mart.common.error.SqlError;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/// A deterministic expression of one column. Once it has met as many rows of a dictionary as that has entries, it
/// computes its value for each entry, and from then on only looks rows up.
final class DictionaryNode implements Node {
    /// Each thread reads one segment, and so one dictionary, at a time.
    private static final int REMEMBERED_DICTIONARIES = 2 * Runtime.getRuntime().availableProcessors();

    /// What is known of one dictionary. The thread that brings `rowsToWait` down to zero fills in the `results`.
    private static final class Memo {
        final FlatVector dictionary;
        final AtomicLong rowsToWait;
        /// A value for each entry, and then one for NULL.
        volatile @Nullable FlatVector results;

        Memo(FlatVector dictionary) {
            this.dictionary = dictionary;
            rowsToWait = new AtomicLong(dictionary.size() + 1L);
        }
    }

    private final int column;
    /// Reads the column as its column 0.
    private final Node expression;
    private final AtomicReferenceArray<@Nullable Memo> memos = new AtomicReferenceArray<>(REMEMBERED_DICTIONARIES);
    private final AtomicInteger memosMade = new AtomicInteger();

    DictionaryNode(int column, Node expression) {
        this.column = column;
        this.expression = expression;
    }

    @Override
    public Vector evaluate(Selection rows) {
        Vector values = rows.column(column);
        Vector known = lookUp(values);
        return known != null ? known : expression.evaluate(alone(values));
    }

    @Override
    public int[] where(Selection rows, boolean outcome) {
        Vector values = rows.column(column);
        Vector known = lookUp(values);
        return known != null ? Positions.of(known, outcome) : expression.where(alone(values), outcome);
    }

    private @Nullable Vector lookUp(Vector values) {
        if (!(values instanceof DictionaryVector(int[] codes, FlatVector dictionary))) {
            return null;
        }
        Memo memo = memoOf(dictionary);
        if (memo.results == null) {
            long waited = memo.rowsToWait.getAndAdd(-codes.length);
            if (waited > 0 && waited <= codes.length) {
                memo.results = evaluateEntries(dictionary);
            }
        }
        FlatVector results = memo.results;
        if (results == null) {
            return null;
        }
        int nullEntry = dictionary.size();
        return new DictionaryVector(results.isNull(nullEntry) ? codes : replaceNulls(codes, nullEntry), results);
    }

    private @Nullable FlatVector evaluateEntries(FlatVector dictionary) {
        int[] codes = Rows.range(0, dictionary.size() + 1);
        codes[dictionary.size()] = Vector.NULL_ROW;
        try {
            return expression
                    .evaluate(alone(dictionary.select(codes, codes.length)))
                    .flatten();
        } catch (SqlError _) {
            // No row may ever have the entry that failed. Going row by row raises the error only if one does.
            return null;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private Memo memoOf(FlatVector dictionary) {
        for (int i = 0; i < memos.length(); i++) {
            Memo memo = memos.get(i);
            if (memo != null && memo.dictionary == dictionary) {
                return memo;
            }
        }
        Memo memo = new Memo(dictionary);
        memos.set(Math.floorMod(memosMade.getAndIncrement(), memos.length()), memo);
        return memo;
    }

    private static int[] replaceNulls(int[] codes, int nullEntry) {
        int[] replaced = new int[codes.length];
        for (int i = 0; i < codes.length; i++) {
            replaced[i] = codes[i] < 0 ? nullEntry : codes[i];
        }
        return replaced;
    }

    private static Selection alone(Vector values) {
        return Selection.all(new Batch(List.of(values), values.size()));
    }
}
