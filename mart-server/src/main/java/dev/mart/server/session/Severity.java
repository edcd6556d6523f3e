package dev.mart.server.session;

/// How bad something is that a client is told of, from least to most.
public enum Severity {
    NOTICE,
    WARNING,
    /// The statement failed.
    ERROR,
    /// The session ends.
    FATAL
}
