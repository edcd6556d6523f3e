package dev.mart.server.load;

/// The kinds of file that can be loaded.
public enum Format {
    /// With any delimiter, so also TSV.
    CSV,
    JSONL,
    PARQUET,
    XLSX
}
