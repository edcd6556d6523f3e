package dev.mart.cli.client;

/// How the rows of a result are printed.
public enum OutputFormat {
    TABLE,
    CSV,
    JSON
}
