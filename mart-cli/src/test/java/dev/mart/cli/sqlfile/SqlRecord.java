package dev.mart.cli.sqlfile;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;

/// One statement of a `.test` file and what it should give.
///
/// @param preamble the blank lines, comments and marker above it
/// @param body the lines under `----`: a query's rows, or the input of a COPY
record SqlRecord(int lineNumber, List<String> preamble, Expectation expectation, String sql, List<String> body) {
    private static final String DIVIDER = "----";
    private static final String ONLY_MART = "onlyif mart";

    static List<SqlRecord> parseAll(String fileName, List<String> lines) {
        List<SqlRecord> records = new ArrayList<>();
        int start = 0;
        for (int header = 0; header < lines.size(); header++) {
            String line = lines.get(header);
            if (line.isBlank() || line.startsWith("#") || line.startsWith(ONLY_MART)) {
                continue;
            }
            String place = fileName + ":" + (header + 1);
            Expectation expectation = Expectation.parse(line)
                    .orElseThrow(
                            () -> new IllegalArgumentException(place + ": no record starts with \"" + line + "\""));
            List<String> rest = lines.stream()
                    .skip(header + 1)
                    .takeWhile(next -> !next.isEmpty())
                    .toList();
            List<String> sql =
                    rest.stream().takeWhile(next -> !next.equals(DIVIDER)).toList();
            List<String> body = rest.stream().skip(sql.size() + 1).toList();
            checkArgument(!sql.isEmpty(), "%s: the record has no SQL", place);
            records.add(
                    new SqlRecord(header + 1, lines.subList(start, header), expectation, String.join("\n", sql), body));
            header += rest.size();
            start = header + 1;
        }
        checkArgument(!records.isEmpty(), "%s has no records", fileName);
        return records;
    }

    /// Whether Mart deliberately differs from PostgreSQL here.
    boolean isOnlyForMart() {
        return preamble.stream().anyMatch(line -> line.startsWith(ONLY_MART));
    }

    SqlRecord expecting(Expectation newExpectation, List<String> newBody) {
        return new SqlRecord(lineNumber, preamble, newExpectation, sql, newBody);
    }

    /// The record as it is written in a file, without its preamble.
    String text() {
        List<String> lines = new ArrayList<>(List.of(expectation.toString(), sql));
        if (expectation instanceof Expectation.Answer || !body.isEmpty()) {
            lines.add(DIVIDER);
        }
        lines.addAll(body);
        return String.join("\n", lines);
    }
}
