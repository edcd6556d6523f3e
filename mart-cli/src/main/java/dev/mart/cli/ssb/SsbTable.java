package dev.mart.cli.ssb;

import java.util.Locale;

/// The benchmark's tables: four dimensions, then the fact table.
public enum SsbTable {
    DATES,
    CUSTOMER,
    SUPPLIER,
    PART,
    LINEORDER;

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /// The statement that loads the generator's output.
    public String copyStatement() {
        return "COPY " + sqlName() + " FROM STDIN (FORMAT csv)";
    }
}
