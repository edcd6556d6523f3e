package dev.mart.engine.scan;

import dev.mart.engine.segment.Codes;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// Runs the scan's vector loops until the JVM has compiled them. Before that they are a hundred times slower, which
/// would cost a new process's first queries seconds.
public final class ScanWarmUp {
    private static final int ROWS = 4096;
    private static final int ROUNDS = 400;

    private ScanWarmUp() {}

    public static void start() {
        Thread.ofPlatform().daemon().name("scan-warm-up").start(ScanWarmUp::run);
    }

    private static void run() {
        Selection selection = new Selection(ROWS);
        BitFilter members = new BitFilter(ROWS);
        IntStream.range(0, ROWS / 3).forEach(member -> members.add(3 * member));
        for (int maxCode : new int[] {Byte.MAX_VALUE, Short.MAX_VALUE, Integer.MAX_VALUE}) {
            long[] values =
                    new SplittableRandom(maxCode).longs(ROWS, 0, maxCode).toArray();
            // They are then stored as runs.
            Arrays.fill(values, 0, ROWS / 2, 0);
            Segment segment = Segments.encode(new Batch(List.of(new LongVector(values, null)), ROWS))
                    .open();
            Codes codes =
                    Codes.of(Arrays.stream(values).mapToInt(Math::toIntExact).toArray(), maxCode);
            RowTest range = new RowTest.CodeRange(codes, 1, maxCode / 2);
            RowTest set = new RowTest.CodeSet(codes, 0, members, List.of());
            for (int round = 0; round < ROUNDS; round++) {
                selection.reset(0, ROWS);
                List.of(range, set, range, set).forEach(test -> selection.apply(test, segment));
                var _ = segment.block(0).unpacked().select(selection.rows(0, selection.count()), selection.count());
            }
        }
    }
}
