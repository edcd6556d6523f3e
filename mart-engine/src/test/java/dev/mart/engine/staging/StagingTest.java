package dev.mart.engine.staging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.plan.Sort;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.sort.Sorting;
import dev.mart.engine.spill.BatchCodec;
import dev.mart.engine.statistics.StatisticsGatherer;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StagingTest {
    /// Rows take columns in every form, so they change their own form part-way, and their pages are used again.
    @Test
    void rowsAreStoredAndMeasuredAsTheirFlatValuesWouldBe() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            SqlType type = RandomBatches.TYPES.get(seed % RandomBatches.TYPES.size());
            Staging staging = new Staging(List.of(type));
            for (int segment = 0; segment < 4; segment++) {
                StagedRows staged = staging.newRows(16);
                List<Value> values = new ArrayList<>();
                for (int pieces = 1 + random.nextInt(3); pieces > 0; pieces--) {
                    Vector piece = randomColumn(type, random);
                    int[] rows = random.ints(1 + random.nextInt(2 * piece.size()), 0, piece.size())
                            .toArray();
                    staged.append(staging.prepare(batchOf(piece)), rows);
                    Arrays.stream(rows).mapToObj(piece::valueAt).forEach(values::add);
                }
                List<Sort.Key> keys = new RandomBatches(random).keys(random.nextInt(2));
                Batch expected = Sorting.sort(batchOf(FlatVector.of(type.layout(), values)), keys);
                assertAlike(batchOf(staged.columns(keys).next()), expected, seed);
                staging.recycle(staged);
            }
        }
    }

    @Test
    void aColumnThatOutgrowsItsDictionaryKeepsEveryText() {
        Staging staging = new Staging(List.of(SqlType.TEXT));
        StagedRows staged = staging.newRows(16);
        List<Value> values = new ArrayList<>();
        for (int piece = 0; piece < 10; piece++) {
            String prefix = piece + ":";
            List<Value> texts = IntStream.range(0, 3000)
                    .mapToObj(row -> Value.of(prefix + row % 900))
                    .toList();
            staged.append(staging.prepare(batchOf(FlatVector.of(Layout.TEXT, texts))), Rows.range(0, texts.size()));
            values.addAll(texts);
            assertAlike(batchOf(staged.columns(List.of()).next()), batchOf(FlatVector.of(Layout.TEXT, values)), piece);
        }
    }

    private static void assertAlike(Batch actual, Batch expected, int seed) {
        Batch stored = Segments.read(Segments.encode(actual).open(), List.of(0));
        Batch sent = BatchCodec.decode(ByteBuffer.wrap(BatchCodec.encode(actual)));
        for (Batch copy : List.of(actual, stored, sent)) {
            assertThat(RandomBatches.rows(copy)).as("seed %d", seed).isEqualTo(RandomBatches.rows(expected));
        }
        assertThat(StatisticsGatherer.gather(actual))
                .as("seed %d", seed)
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("bytes")
                .isEqualTo(StatisticsGatherer.gather(expected));
    }

    private static Vector randomColumn(SqlType type, Random random) {
        RandomBatches batches = new RandomBatches(random);
        int rows = 1 + random.nextInt(random.nextInt(4) == 0 ? 3000 : 40);
        if (random.nextBoolean()) {
            return batches.batch(List.of(type), rows).column(0);
        }
        FlatVector entries = batches.batch(List.of(type), 4).column(0).flatten();
        return new DictionaryVector(
                random.ints(rows, Vector.NULL_ROW, entries.size()).toArray(), entries);
    }

    private static Batch batchOf(Vector column) {
        return new Batch(List.of(column), column.size());
    }
}
