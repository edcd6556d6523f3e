package dev.mart.engine.sort;

import com.google.common.collect.Iterators;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;

/// Joins and cuts the batches of a sort.
public final class Batches {
    private Batches() {}

    /// Selected text shares its bytes with many other batches, which it would keep alive and be charged for.
    public static Batch withOwnText(Batch batch) {
        List<Vector> columns = new ArrayList<>(batch.columns());
        columns.replaceAll(column -> {
            if (column.layout() != Layout.TEXT) {
                return column;
            }
            TextBuilder text = new TextBuilder(column.size());
            text.appendAll(column);
            return text.build();
        });
        return new Batch(columns, batch.size());
    }

    static long rows(Collection<Batch> batches) {
        return batches.stream().mapToLong(Batch::size).sum();
    }

    static Batch concat(List<Batch> batches, List<SqlType> types) {
        if (batches.size() == 1) {
            return batches.getFirst();
        }
        BatchBuilder all = new BatchBuilder(types, Math.toIntExact(rows(batches)));
        batches.forEach(all::append);
        return all.build();
    }

    /// The rows of `batch` in order, `rows` at a time.
    static List<Batch> sorted(Batch batch, List<Sort.Key> keys, int rows) {
        int[] order = Sorting.order(batch, keys);
        List<Batch> blocks = new ArrayList<>();
        for (int from = 0; from < order.length; from += rows) {
            int[] block = Arrays.copyOfRange(order, from, Math.min(order.length, from + rows));
            blocks.add(batch.select(block, block.length));
        }
        return blocks;
    }

    /// All but the first `count` rows.
    static Iterator<Batch> skip(Iterator<Batch> batches, long count) {
        for (long left = count; left > 0 && batches.hasNext(); ) {
            Batch batch = batches.next();
            if (batch.size() > left) {
                return Iterators.concat(Iterators.singletonIterator(batch.slice((int) left, batch.size())), batches);
            }
            left -= batch.size();
        }
        return batches;
    }
}
