package dev.mart.server.session;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.cluster.Database;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.settings.SessionSettings;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Moves a session through PostgreSQL's transaction states. A transaction's settings and portals end with it.
final class TransactionBlock {
    private final Database database;
    private final SessionSettings settings;
    private final Notices notices;
    private final Set<Portal> portals = new HashSet<>();
    private TransactionStatus status = TransactionStatus.IDLE;
    private @Nullable Transaction transaction;
    private Instant startTime = Instant.EPOCH;
    private boolean inScript;
    private boolean hasQueried;

    TransactionBlock(Database database, SessionSettings settings, Notices notices) {
        this.database = database;
        this.settings = settings;
        this.notices = notices;
    }

    TransactionStatus status() {
        return status;
    }

    Instant startTime() {
        return startTime;
    }

    /// Lets a statement in, starting a transaction for it if there is none.
    void admit(Prepared statement) {
        if (status == TransactionStatus.IDLE) {
            status = TransactionStatus.IMPLICIT;
            startTime = Instant.now();
            settings.beginTransaction();
        } else if (status == TransactionStatus.FAILED && !statement.endsTransaction() && !statement.isEmpty()) {
            throw SqlError.of(
                    SqlState.IN_FAILED_SQL_TRANSACTION,
                    "current transaction is aborted, commands ignored until end of transaction block");
        }
    }

    Transaction transaction() {
        if (transaction == null) {
            transaction = database.begin();
        }
        return transaction;
    }

    void setInScript(boolean inScript) {
        this.inScript = inScript;
    }

    /// Whether further statements can follow in this transaction: after BEGIN, or in a script of several.
    boolean isOpenEnded() {
        return status == TransactionStatus.IN_BLOCK || inScript;
    }

    void noteQuery() {
        hasQueried = true;
    }

    boolean hasQueried() {
        return hasQueried;
    }

    void opened(Portal portal) {
        portals.add(portal);
    }

    void closed(Portal portal) {
        portals.remove(portal);
    }

    void begin() {
        if (status == TransactionStatus.IN_BLOCK) {
            notices.warn(SqlError.of(SqlState.ACTIVE_SQL_TRANSACTION, "there is already a transaction in progress"));
        }
        status = TransactionStatus.IN_BLOCK;
    }

    /// COMMIT or ROLLBACK. Returns the tag, which says which of them happened.
    String finish(boolean commit) {
        if (status == TransactionStatus.IMPLICIT) {
            notices.warn(SqlError.of(SqlState.NO_ACTIVE_SQL_TRANSACTION, "there is no transaction in progress"));
        }
        boolean commits = commit && status != TransactionStatus.FAILED;
        end(commits);
        return commits ? "COMMIT" : "ROLLBACK";
    }

    void endImplicit() {
        inScript = false;
        if (status == TransactionStatus.IMPLICIT) {
            end(true);
        }
    }

    void fail() {
        boolean inBlock = status == TransactionStatus.IN_BLOCK || status == TransactionStatus.FAILED;
        end(false);
        status = inBlock ? TransactionStatus.FAILED : TransactionStatus.IDLE;
    }

    private void end(boolean commit) {
        Transaction ending = transaction;
        transaction = null;
        status = TransactionStatus.IDLE;
        inScript = false;
        hasQueried = false;
        boolean committed = false;
        try (ending) {
            List.copyOf(portals).forEach(Portal::close);
            if (commit && ending != null) {
                ending.commit();
            }
            committed = commit;
        } finally {
            settings.endTransaction(committed);
        }
    }
}
