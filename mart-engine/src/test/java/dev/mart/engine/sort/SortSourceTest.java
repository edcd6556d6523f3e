package dev.mart.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multisets;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Sort;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.testing.Workspaces;
import dev.mart.engine.vector.Batch;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SortSourceTest {
    @Test
    void givesTheWantedRowsInOrderWhateverTheMemory(@TempDir Path folder) {
        int spilled = 0;
        for (int seed = 0; seed < 400; seed++) {
            Random random = new Random(seed);
            RandomBatches data = new RandomBatches(random);
            List<SqlType> types = data.types(3);
            List<Sort.Key> keys = data.keys(1 + random.nextInt(3));
            List<Batch> batches = Stream.generate(() -> data.batch(types, random.nextInt(200)))
                    .limit(random.nextInt(12))
                    .toList();
            int offset = random.nextBoolean() ? 0 : random.nextInt(1 << random.nextInt(11));
            long limit = random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(1 << random.nextInt(10));
            Workspace workspace =
                    Workspaces.of(1L << random.nextInt(8, 24), 1 + random.nextInt(3), 2 << random.nextInt(6), folder);

            List<List<Value>> actual = Workspaces.run(
                    new SortSource(
                            Workspaces.source(batches, workspace),
                            types,
                            keys,
                            new RowRange(offset, offset + limit),
                            new Cutoff(keys),
                            workspace),
                    workspace);

            Comparator<List<Value>> order = RandomBatches.plainOrder(keys);
            List<List<Value>> all = batches.stream()
                    .flatMap(batch -> RandomBatches.rows(batch).stream())
                    .sorted(order)
                    .toList();
            assertThat(actual).as("seed %d", seed).hasSize((int) Math.clamp(all.size() - offset, 0, limit));
            assertThat(IntStream.range(0, actual.size()))
                    .as("seed %d", seed)
                    .allMatch(i -> order.compare(actual.get(i), all.get(offset + i)) == 0);
            assertThat(Multisets.difference(HashMultiset.create(actual), HashMultiset.create(all)))
                    .as("seed %d", seed)
                    .isEmpty();
            spilled += workspace.spilledBytes().sum() > 0 ? 1 : 0;
        }
        assertThat(spilled).isGreaterThan(40);
    }

    @Test
    void leavesNothingBehindWhenItsInputFails(@TempDir Path folder) {
        Workspace workspace = Workspaces.of(10_000, 1, 100, folder);
        Batch batch = new RandomBatches(new Random(1)).batch(RandomBatches.TYPES, 1000);
        Source failing = sinks -> {
            Sources.push(batch, workspace, sinks.get());
            throw SqlError.of(SqlState.QUERY_CANCELED, "canceled");
        };
        List<Sort.Key> keys = List.of(new Sort.Key(0, false, false));
        Source sort = new SortSource(failing, RandomBatches.TYPES, keys, RowRange.ALL, new Cutoff(keys), workspace);

        assertThatThrownBy(() -> Sources.drain(sort, _ -> true)).hasMessage("canceled");
        assertThat(workspace.spilledBytes().sum()).isPositive();
        assertThat(workspace.memory().usedBytes()).isZero();
        assertThat(folder).isEmptyDirectory();
    }
}
