package dev.mart.server.session;

/// Where a session stands with its transaction.
public enum TransactionStatus {
    IDLE,
    /// In a transaction that no BEGIN opened. It commits at the end of the script, or at the next Sync.
    IMPLICIT,
    /// After BEGIN.
    IN_BLOCK,
    /// After BEGIN and an error. The changes are already undone.
    FAILED
}
