package dev.mart.engine.window;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Frame;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Values;
import dev.mart.common.plan.Window;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.Column;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.testing.Workspaces;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WindowSourceTest {
    private static final int PARTITION = 0;
    private static final int KEY = 1;
    private static final int NUMBER = 2;
    private static final int SMALL = 3;
    private static final int TEXT = 4;
    private static final List<SqlType> TYPES =
            List.of(SqlType.INTEGER, SqlType.INTEGER, SqlType.BIGINT, SqlType.INTEGER, SqlType.TEXT);

    @Test
    void everyFunctionAgreesWithItsDefinitionOverEveryKindOfFrame(@TempDir Path folder) {
        for (int seed = 0; seed < 250; seed++) {
            Random random = new Random(seed);
            Batch input = input(random);
            Sort.Key order = new Sort.Key(KEY, random.nextBoolean(), random.nextBoolean());
            List<WindowCall> calls = calls(frame(random));
            Workspace workspace =
                    Workspaces.of(1L << random.nextInt(8, 20), 1 + random.nextInt(3), 1 + random.nextInt(12), folder);

            List<List<Value>> actual =
                    Workspaces.run(window(Sources.of(input, workspace), order, calls, workspace), workspace);

            // Peers may come in any order, so each partition is checked in the order in which it came.
            assertThat(HashMultiset.create(Lists.transform(actual, row -> row.subList(0, TYPES.size()))))
                    .isEqualTo(HashMultiset.create(RandomBatches.rows(input)));
            for (List<List<Value>> partition : actual.stream()
                    .collect(Collectors.groupingBy(row -> row.get(PARTITION)))
                    .values()) {
                assertThat(partition).isSortedAccordingTo(RandomBatches.plainOrder(List.of(order)));
                PlainWindow plain = new PlainWindow(partition, order);
                for (int row = 0; row < partition.size(); row++) {
                    int at = row;
                    assertThat(partition.get(row).subList(TYPES.size(), TYPES.size() + calls.size()))
                            .as("seed %d, row %d", seed, row)
                            .isEqualTo(Lists.transform(calls, call -> plain.compute(call, at)));
                }
            }
        }
    }

    @Test
    void slidesAWideFrameOverAPartitionFarLargerThanMemory(@TempDir Path folder) {
        int rows = 300_000;
        Workspace workspace = Workspaces.of(500_000, 2, 1024, folder);
        FlatVector same = FlatVector.repeat(Layout.LONG, Value.of(1), rows);
        LongVector numbers =
                new LongVector(LongStream.range(0, rows).map(i -> i * 7 % rows).toArray(), null);
        Batch input = new Batch(
                List.of(same, numbers, numbers, same, FlatVector.repeat(Layout.TEXT, Value.of("text"), rows)), rows);
        Frame rest =
                new Frame(Frame.Unit.ROWS, new Frame.CurrentRow(), new Frame.Unbounded(), Frame.Exclusion.NO_OTHERS);
        List<WindowCall> calls = List.of(
                aggregated(AggregateCall.Kind.SUM, rest, SqlType.BIGINT, NUMBER),
                aggregated(AggregateCall.Kind.MIN, rest, SqlType.BIGINT, NUMBER));

        AtomicLong next = new AtomicLong();
        Sources.drain(
                window(Sources.of(input, workspace), new Sort.Key(KEY, false, false), calls, workspace), batch -> {
                    long[] keys = LongStream.range(next.get(), next.addAndGet(batch.size()))
                            .toArray();
                    assertThat(((LongVector) batch.column(TYPES.size())).values())
                            .isEqualTo(LongStream.of(keys)
                                    .map(key -> (key + rows - 1) * (rows - key) / 2)
                                    .toArray());
                    assertThat(((LongVector) batch.column(TYPES.size() + 1)).values())
                            .isEqualTo(keys);
                    return true;
                });
        assertThat(next).hasValue(rows);
        assertThat(workspace.spilledBytes().sum()).isGreaterThan(5 * 500_000);
        assertThat(folder).isEmptyDirectory();
    }

    private static Source window(Source input, Sort.Key order, List<WindowCall> calls, Workspace workspace) {
        Values shape =
                new Values(TYPES.stream().map(type -> new Column("c", type)).toList(), List.of());
        return new WindowSource(
                input,
                new Window(shape, List.of(PARTITION), List.of(order), calls),
                amount -> ((Expression.Constant) amount).value(),
                workspace);
    }

    private static Batch input(Random random) {
        int rows = random.nextInt(70);
        int partitions = 1 << random.nextInt(5);
        int keys = 2 << random.nextInt(6);
        List<Supplier<Value>> columns = List.of(
                () -> random.nextInt(20) == 0 ? Value.NULL : Value.of(random.nextInt(partitions)),
                () -> random.nextInt(8) == 0 ? Value.NULL : Value.of(random.nextInt(keys)),
                () -> random.nextInt(4) == 0 ? Value.NULL : Value.of(random.nextLong() >> random.nextInt(8)),
                () -> Value.of(1 + random.nextInt(5)),
                () -> random.nextInt(4) == 0 ? Value.NULL : Value.of(Integer.toString(random.nextInt(100))));
        return new Batch(
                IntStream.range(0, TYPES.size())
                        .<Vector>mapToObj(i -> FlatVector.of(
                                TYPES.get(i).layout(),
                                Stream.generate(columns.get(i)).limit(rows).toList()))
                        .toList(),
                rows);
    }

    private static Frame frame(Random random) {
        Supplier<Frame.Bound> bounds = () -> switch (random.nextInt(4)) {
            case 0 -> new Frame.Unbounded();
            case 1 -> new Frame.CurrentRow();
            default ->
                new Frame.Offset(
                        new Expression.Constant(Value.of(random.nextInt(2 << random.nextInt(4))), SqlType.BIGINT),
                        random.nextBoolean(),
                        null);
        };
        return new Frame(
                List.of(Frame.Unit.values()).get(random.nextInt(3)),
                bounds.get(),
                bounds.get(),
                List.of(Frame.Exclusion.values()).get(random.nextInt(4)));
    }

    private static List<WindowCall> calls(Frame frame) {
        List<WindowCall> calls = Lists.newArrayList(
                aggregated(AggregateCall.Kind.COUNT, frame, SqlType.BIGINT),
                aggregated(AggregateCall.Kind.COUNT, frame, SqlType.BIGINT, TEXT),
                aggregated(AggregateCall.Kind.SUM, frame, SqlType.NUMERIC, NUMBER),
                aggregated(AggregateCall.Kind.MIN, frame, SqlType.BIGINT, NUMBER),
                aggregated(AggregateCall.Kind.MAX, frame, SqlType.BIGINT, NUMBER),
                aggregated(AggregateCall.Kind.STRING_AGG, frame, SqlType.TEXT, TEXT, TEXT));
        for (WindowCall.Kind kind : WindowCall.Kind.values()) {
            List<Integer> arguments = switch (kind) {
                case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> List.of();
                case NTILE -> List.of(SMALL);
                case LAG, LEAD -> List.of(NUMBER, SMALL, KEY);
                case FIRST_VALUE, LAST_VALUE -> List.of(TEXT);
                case NTH_VALUE -> List.of(NUMBER, SMALL);
            };
            calls.add(new WindowCall.Positional(kind, arguments, frame, new Column("result", SqlType.BIGINT)));
        }
        return calls;
    }

    private static WindowCall aggregated(AggregateCall.Kind kind, Frame frame, SqlType result, Integer... arguments) {
        return new WindowCall.Aggregated(
                new AggregateCall(kind, List.of(arguments), false, new Column("result", result)), frame);
    }
}
