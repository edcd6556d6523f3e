package dev.mart.bench.workload;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.random.RandomGenerator;

/// A benchmark at one scale.
public interface Workload {
    /// A name that tells benchmark and scale, fit for a folder.
    String name();

    /// The CREATE TABLE statements, in Mart's SQL.
    String schema();

    List<String> tables();

    /// Writes a table as CSV with no header; the same bytes each time.
    void write(String table, OutputStream out) throws IOException;

    /// The options of a COPY that reads what [#write] wrote.
    String copyOptions();

    List<String> queryNames();

    /// A query's text. Its literals may be drawn from `random`.
    String query(String name, RandomGenerator random);

    static String nameAt(String benchmark, double scale) {
        checkArgument(scale > 0, "the scale must be above zero");
        return benchmark + "-" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    }
}
