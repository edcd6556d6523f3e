package dev.mart.server.sql;

/// One statement's syntax. It is immutable, and can be bound many times.
public interface ParsedStatement {
    /// Whether this is COMMIT or ROLLBACK, the only statements that a failed transaction accepts.
    boolean endsTransaction();

    /// Whether it is ROLLBACK TO, by which a failed transaction can go on.
    boolean mendsTransaction();
}
