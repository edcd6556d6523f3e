package dev.mart.cli.client;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.TransactionState;
import org.postgresql.core.Tuple;
import org.postgresql.jdbc.PgStatement;

/// What the server answered to one statement. It is taken from beneath JDBC, which does not pass on the command tag.
final class Answer extends ResultHandlerBase {
    /// What the driver reports for a statement that is only a comment.
    private static final String EMPTY = "EMPTY";

    private final PgStatement statement;
    private @Nullable ResultSet rows;
    private @Nullable String tag;

    private Answer(PgStatement statement) {
        this.statement = statement;
    }

    /// In a transaction, whether JDBC or a `BEGIN` opened it, rows come at the statement's fetch size.
    static Answer to(String sql, Statement statement) throws SQLException {
        BaseConnection connection = statement.getConnection().unwrap(BaseConnection.class);
        QueryExecutor executor = connection.getQueryExecutor();
        int flags = QueryExecutor.QUERY_ONESHOT;
        if (connection.getAutoCommit()) {
            flags |= QueryExecutor.QUERY_SUPPRESS_BEGIN;
        }
        if (!connection.getAutoCommit() || connection.getTransactionState() == TransactionState.OPEN) {
            flags |= QueryExecutor.QUERY_FORWARD_CURSOR;
        }
        Answer answer = new Answer(statement.unwrap(PgStatement.class));
        executor.execute(executor.createSimpleQuery(sql), null, answer, 0, statement.getFetchSize(), flags);
        return answer;
    }

    @Nullable
    ResultSet rows() {
        return rows;
    }

    /// Such as `CREATE TABLE` or `UPDATE 3`.
    @Nullable
    String tag() {
        return tag;
    }

    @Override
    public void handleResultRows(Query query, Field[] fields, List<Tuple> tuples, @Nullable ResultCursor cursor) {
        try {
            rows = statement.createResultSet(query, fields, tuples, cursor);
        } catch (SQLException e) {
            handleError(e);
        }
    }

    @Override
    public void handleWarning(SQLWarning warning) {
        statement.addWarning(warning);
    }

    @Override
    public void handleCommandStatus(String status, long updateCount, long insertedOid) {
        tag = status.equals(EMPTY) ? null : status;
    }
}
