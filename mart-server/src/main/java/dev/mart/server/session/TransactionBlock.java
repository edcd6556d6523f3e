package dev.mart.server.session;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.cluster.Database;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.settings.SessionSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Moves a session through PostgreSQL's transaction states. A transaction's settings and portals end with it.
final class TransactionBlock {
    private static final int MAX_SAVEPOINTS = 100_000;

    /// The `portals` are those that were open, which outlive a rollback to it.
    private record Savepoint(
            String name, Transaction.Savepoint data, SessionSettings.Saved settings, Set<Portal> portals) {}

    private final Database database;
    private final SessionSettings settings;
    private final Notices notices;
    private final String temporarySchema;
    private final Set<Portal> portals = new HashSet<>();
    private final CommitActions commitActions = new CommitActions();
    private final Set<Portal> held = new HashSet<>();
    private final List<Savepoint> savepoints = new ArrayList<>();
    private volatile TransactionStatus status = TransactionStatus.IDLE;
    private @Nullable Transaction transaction;
    private volatile Instant startTime = Instant.EPOCH;
    private boolean inScript;
    private boolean hasQueried;

    TransactionBlock(Database database, SessionSettings settings, Notices notices, int processId) {
        temporarySchema = QualifiedName.temporarySchema(processId);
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
        } else if (status == TransactionStatus.FAILED
                && !statement.endsTransaction()
                && !statement.mendsTransaction()
                && !statement.isEmpty()) {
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

    CommitActions commitActions() {
        return commitActions;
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
        held.remove(portal);
    }

    /// Lets a portal that has just taken its snapshot outlive the commit. Nothing would keep the segments of rows that
    /// were not committed in that snapshot, so after a write it cannot.
    void hold(Portal portal) {
        if (transaction().hasWrittenRows()) {
            notices.warn(SqlError.of(
                    SqlState.WARNING, "the cursor will end with its transaction, because that has written rows"));
        } else {
            held.add(portal);
        }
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

    void dropTemporaryTables() {
        try (Snapshot snapshot = transaction().snapshot()) {
            if (snapshot.catalog().schemas().contains(temporarySchema)) {
                transaction().dropSchemas(List.of(temporarySchema), true);
            }
        }
    }

    /// Ends the session: its transaction rolls back, and its temporary tables go.
    void close() {
        abort();
        try {
            dropTemporaryTables();
            end(true);
        } catch (SqlError e) {
            // This node no longer leads, and the next leader drops them.
            abort();
        }
    }

    void savepoint(String name) {
        requireBlock("SAVEPOINT");
        if (savepoints.size() >= MAX_SAVEPOINTS) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "a transaction cannot have more than %d savepoints",
                            MAX_SAVEPOINTS)
                    .hint("RELEASE those that are no longer needed.");
        }
        savepoints.add(new Savepoint(name, transaction().savepoint(), settings.save(), Set.copyOf(portals)));
    }

    void release(String name) {
        savepoints.subList(find(name, "RELEASE SAVEPOINT"), savepoints.size()).clear();
    }

    void rollBackTo(String name) {
        savepoints
                .subList(find(name, "ROLLBACK TO SAVEPOINT") + 1, savepoints.size())
                .clear();
        rollBackToLastSavepoint();
        status = TransactionStatus.IN_BLOCK;
    }

    /// What came before the last savepoint is kept, in case the client rolls back to there.
    void fail() {
        if (savepoints.isEmpty()) {
            abort();
        } else {
            status = TransactionStatus.FAILED;
            rollBackToLastSavepoint();
        }
    }

    private void abort() {
        boolean inBlock = status == TransactionStatus.IN_BLOCK || status == TransactionStatus.FAILED;
        end(false);
        status = inBlock ? TransactionStatus.FAILED : TransactionStatus.IDLE;
    }

    private void rollBackToLastSavepoint() {
        Savepoint savepoint = savepoints.getLast();
        Sets.difference(portals, savepoint.portals()).immutableCopy().forEach(Portal::close);
        settings.restore(savepoint.settings());
        transaction().rollBackTo(savepoint.data());
    }

    /// The place of the newest savepoint with this name.
    private int find(String name, String statement) {
        requireBlock(statement);
        int place = Lists.transform(savepoints, Savepoint::name).lastIndexOf(name);
        if (place < 0) {
            throw SqlError.of(SqlState.INVALID_SAVEPOINT_SPECIFICATION, "savepoint \"%s\" does not exist", name);
        }
        return place;
    }

    /// For a statement that would mean nothing by itself.
    void requireOpenEnded(String statement) {
        if (!isOpenEnded()) {
            requireBlock(statement);
        }
    }

    private void requireBlock(String statement) {
        if (status == TransactionStatus.IMPLICIT) {
            throw SqlError.of(
                    SqlState.NO_ACTIVE_SQL_TRANSACTION, "%s can only be used in transaction blocks", statement);
        }
    }

    private void end(boolean commit) {
        savepoints.clear();
        Transaction ending = transaction;
        transaction = null;
        status = TransactionStatus.IDLE;
        inScript = false;
        hasQueried = false;
        boolean committed = false;
        try (ending) {
            Sets.difference(portals, held).immutableCopy().forEach(Portal::close);
            if (commit && ending != null) {
                commitActions.commit(ending);
            }
            committed = commit;
        } finally {
            if (!committed) {
                List.copyOf(held).forEach(Portal::close);
            }
            held.clear();
            portals.clear();
            settings.endTransaction(committed);
        }
    }
}
