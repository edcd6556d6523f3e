package dev.mart.common.type;

/// How the values of a type are held, which decides how they compare and hash.
public enum Layout {
    /// A signed 64-bit integer.
    LONG,
    /// A 64-bit float. NaN equals itself and is above every number; the two zeros are equal.
    DOUBLE,
    /// An exact number that carries its own scale, as in PostgreSQL: 1.0 equals 1.00 but prints differently.
    DECIMAL,
    /// UTF-8, ordered by unsigned bytes (the C collation).
    TEXT,
    /// Months, days and microseconds. They compare as one span, with 30 days to a month and 24 hours to a day.
    INTERVAL
}
