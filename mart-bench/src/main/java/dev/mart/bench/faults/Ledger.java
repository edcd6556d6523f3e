package dev.mart.bench.faults;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// What the cluster has promised its clients, against which each answer is checked. Rows are written in numbered
/// batches whose content follows from their number; an odd batch also adds one dimension row, in the same transaction.
final class Ledger {
    static final String SCHEMA = """
        CREATE DIMENSION TABLE receipt (batch INTEGER PRIMARY KEY, note TEXT);
        CREATE TABLE entry (batch INTEGER, line INTEGER, amount BIGINT) FRAGMENT BY (batch, line)\
        """;
    /// The distinct count makes the workers exchange rows.
    static final String AUDIT = """
        SELECT coalesce(e.batch, r.batch), count(e.line), count(DISTINCT e.line), sum(e.amount), max(r.note)
        FROM entry e FULL JOIN receipt r ON r.batch = e.batch GROUP BY 1\
        """;

    private static final int LINES = 50;

    /// Batches whose commit was sent, whatever came of it.
    private final BitSet possible = new BitSet();
    /// Batches that were acknowledged or have been read, and so may never vanish.
    private final BitSet promised = new BitSet();

    static String entries(int batch) {
        return IntStream.range(0, LINES)
                .mapToObj(line -> batch + "," + line + "," + amount(batch, line) + "\n")
                .collect(joining());
    }

    static Optional<String> note(int batch) {
        return batch % 2 == 1 ? Optional.of("receipt " + batch) : Optional.empty();
    }

    /// Every fourth batch also replaces the rows of an earlier one with equal rows. If the deleted rows or the new ones
    /// were lost, or seen apart, that batch would be wrong.
    static List<String> rewrites(int batch) {
        int earlier = batch / 4;
        return batch % 4 != 0
                ? List.of()
                : List.of(
                        "UPDATE entry SET amount = amount + 0 WHERE batch = " + earlier,
                        "UPDATE receipt SET note = note || '' WHERE batch = " + earlier);
    }

    private static long amount(int batch, int line) {
        return new SplittableRandom((long) batch * LINES + line).nextLong(1L << 40);
    }

    synchronized void committing(int batch) {
        possible.set(batch);
    }

    synchronized void acknowledged(int batch) {
        promised.set(batch);
    }

    /// What a query that starts now must see.
    synchronized BitSet promised() {
        return (BitSet) promised.clone();
    }

    /// Says what is wrong with an answer to [#AUDIT], given what was promised before it was asked.
    synchronized Optional<String> check(List<String> rows, BitSet due) {
        BitSet seen = new BitSet();
        for (String row : rows) {
            Integer batch = Ints.tryParse(row.substring(0, row.indexOf('|')));
            if (batch == null || batch < 0 || !possible.get(batch) || seen.get(batch)) {
                return Optional.of("a batch was never committed, or came twice: " + row);
            }
            if (!row.equals(auditRow(batch))) {
                return Optional.of("a batch is wrong or half visible: " + row + " should be " + auditRow(batch));
            }
            seen.set(batch);
        }
        promised.or(seen);
        due.andNot(seen);
        return due.isEmpty() ? Optional.empty() : Optional.of("these batches are lost: " + due);
    }

    static String auditRow(int batch) {
        long sum =
                IntStream.range(0, LINES).mapToLong(line -> amount(batch, line)).sum();
        return batch + "|" + LINES + "|" + LINES + "|" + sum + "|" + note(batch).orElse("NULL");
    }
}
