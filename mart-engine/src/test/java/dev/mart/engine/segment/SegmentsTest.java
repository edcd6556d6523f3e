package dev.mart.engine.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SegmentsTest {
    @Test
    void everyLayoutReadsBackAsItWasWritten() {
        for (int seed = 0; seed < 400; seed++) {
            Random random = new Random(seed);
            RandomBatches batches = new RandomBatches(random);
            Batch written = batches.batch(RandomBatches.TYPES, 1 + random.nextInt(seed % 10 == 0 ? 5000 : 130));
            Segment segment = Segments.encode(written).open();
            List<Integer> all = List.of(0, 1, 2, 3, 4);
            assertThat(RandomBatches.rows(Segments.read(segment, all)))
                    .as("seed %d", seed)
                    .isEqualTo(RandomBatches.rows(written));
            int[] rows = random.ints(50, Vector.NULL_ROW, written.size()).toArray();
            assertThat(RandomBatches.rows(segment.select(all, rows, 50)))
                    .as("seed %d", seed)
                    .isEqualTo(RandomBatches.rows(written.select(rows, 50)));
        }
    }

    @Test
    void mergedDictionariesAreSortedAndHoldOnlyValuesInUse() {
        List<Vector> pieces = List.of(
                new DictionaryVector(new int[] {2, 0, 0, 2, 0, 0, 0, 0}, texts("b", "deleted", null)),
                texts(),
                texts("c"),
                new DictionaryVector(new int[] {1, 0, 0, 0, 0}, texts("a", "b")));
        DictionaryBlock merged = DictionaryBlock.merge(pieces, 14).orElseThrow();
        assertThat(values(merged.entries())).containsExactlyElementsOf(values(texts("a", "b", "c", null)));
        assertThat(values(merged.slice(0, 14)))
                .isEqualTo(
                        pieces.stream().flatMap(piece -> values(piece).stream()).toList());
        assertThat(DictionaryBlock.merge(List.of(texts("a", "b")), 2)).isEmpty();
    }

    private static FlatVector texts(String... texts) {
        return FlatVector.of(
                Layout.TEXT,
                Arrays.stream(texts)
                        .map(text -> text == null ? Value.NULL : new Value.Text(text))
                        .toList());
    }

    private static List<Value> values(Vector vector) {
        return IntStream.range(0, vector.size()).mapToObj(vector::valueAt).toList();
    }

    @Test
    void numbersOfEveryWidthReadBackInRunsOrNotPackedOrNot() {
        for (int seed = 0; seed < 1024; seed++) {
            Random random = new Random(seed);
            int width = seed % Long.SIZE;
            int runLength = 1 + random.nextInt(2) * random.nextInt(9);
            long[] values = new long[1 + random.nextInt(seed < 128 ? 200 : 3000)];
            for (int row = 0; row < values.length; row++) {
                values[row] = row > 0 && random.nextInt(runLength) > 0
                        ? values[row - 1]
                        : (random.nextLong() >>> 1 >>> (63 - width)) - 1000;
            }
            Block stored = Segments.encode(new Batch(List.of(new LongVector(values, null)), values.length))
                    .open()
                    .block(0);
            int from = random.nextInt(values.length) & (random.nextBoolean() ? -1 : -Long.SIZE);
            int[] rows = random.ints(40, 0, values.length).toArray();
            for (Block block : List.of(stored, stored.unpacked())) {
                assertThat(((LongVector) block.slice(from, values.length)).values())
                        .as("seed %d", seed)
                        .isEqualTo(Arrays.copyOfRange(values, from, values.length));
                assertThat(((LongVector) block.select(rows, rows.length)).values())
                        .as("seed %d", seed)
                        .isEqualTo(Arrays.stream(rows)
                                .mapToLong(row -> values[row])
                                .toArray());
            }
        }
    }

    @Test
    void runsOfFormatTwoArePinned() {
        long[] values = LongStream.range(0, 100).map(row -> row < 70 ? 5 : 305).toArray();
        byte[] stored = HexFormat.of()
                .parseHex("0500000000000000" + "89" + "0100000000000000" + "4000000000000000" + "0058020000000000");
        assertThat(BitPacking.pack(values)).isEqualTo(stored);
        assertThat(new PackedList(stored, ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN), 100).toLongs())
                .isEqualTo(values);
    }

    @Test
    void everyDamagedByteIsNoticed() {
        EncodedSegment encoded = Segments.encode(sample());
        for (byte[] bytes : Iterables.concat(List.of(encoded.header()), encoded.blocks())) {
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] ^= 4;
                assertThatThrownBy(() -> Segments.read(encoded.open(), ALL_COLUMNS))
                        .isInstanceOfSatisfying(
                                SqlError.class,
                                error -> assertThat(error.state()).isEqualTo(SqlState.DATA_CORRUPTED));
                bytes[i] ^= 4;
            }
        }
    }

    /// If this fails, stored data would no longer open: add a format version instead of changing the file.
    @Test
    void formatOneIsPinned() throws IOException {
        List<byte[]> stored = Resources.readLines(Resources.getResource("segment-format-1.hex"), UTF_8).stream()
                .map(HexFormat.of()::parseHex)
                .toList();
        Segment segment = new EncodedSegment(stored.getFirst(), stored.subList(1, stored.size())).open();
        assertThat(RandomBatches.rows(Segments.read(segment, ALL_COLUMNS))).isEqualTo(RandomBatches.rows(sample()));
        assertThat(stored.stream().skip(1).map(block -> BlockForm.BY_TAG.get(block[0])))
                .containsExactlyElementsOf(BlockForm.BY_TAG);
    }

    private static final List<Integer> ALL_COLUMNS =
            IntStream.range(0, 9).boxed().toList();

    /// A column for each form of block.
    static Batch sample() {
        return new Batch(
                List.of(
                        column(Layout.LONG, Value.of(7), Value.of(-300)),
                        column(Layout.DECIMAL, Value.of(new BigDecimal("1.50")), Value.of(new BigDecimal("0.07"))),
                        column(Layout.TEXT, Value.of("é"), Value.of("é")),
                        column(Layout.LONG, Value.of(Long.MIN_VALUE), Value.of(5)),
                        column(
                                Layout.DECIMAL,
                                Value.of(new BigDecimal("90000000000.1")),
                                Value.of(new BigDecimal("0.2"))),
                        column(Layout.DECIMAL, Value.of(new BigDecimal("1e30")), Value.of(new BigDecimal("-0.25"))),
                        column(Layout.DOUBLE, Value.of(-0.0), Value.of(Double.NaN)),
                        column(Layout.TEXT, Value.of(""), Value.of("語")),
                        column(Layout.INTERVAL, new Value.Interval(1, -2, 3), new Value.Interval(0, 0, -1))),
                4);
    }

    private static Vector column(Layout layout, Value first, Value second) {
        return FlatVector.of(layout, List.of(first, Value.NULL, second, first));
    }
}
