package dev.mart.cli.load;

import com.google.common.base.Strings;
import dev.mart.cli.client.QueryResult;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.copy.CopySource;
import dev.mart.server.load.Destination;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/// A connection to load through. It must have auto-commit off.
public final class JdbcDestination implements Destination {
    private final Connection connection;

    public JdbcDestination(Connection connection) {
        this.connection = connection;
    }

    @Override
    public List<List<String>> query(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            return !statement.execute(sql)
                    ? List.of()
                    : QueryResult.read(statement.getResultSet()).rows().stream()
                            .map(row -> row.stream().map(Strings::nullToEmpty).toList())
                            .toList();
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    @Override
    public OptionalLong copyIn(String sql, CopySource rows) {
        try {
            connection.clearWarnings();
            CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
            SQLWarning notice = connection.getWarnings();
            if (notice != null && REPEATED_LABEL.equals(notice.getSQLState())) {
                copy.endCopy();
                return OptionalLong.empty();
            }
            for (byte[] piece = rows.next(); piece != null; piece = rows.next()) {
                copy.writeToCopy(piece, 0, piece.length);
            }
            return OptionalLong.of(copy.endCopy());
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    /// Leaves out the error's context, whose line is not one of the file's.
    private static SqlError translate(SQLException failure) {
        SqlState state = Arrays.stream(SqlState.values())
                .filter(known -> known.code().equals(failure.getSQLState()))
                .findAny()
                .orElse(SqlState.CONNECTION_FAILURE);
        ServerErrorMessage server = failure instanceof PSQLException reported ? reported.getServerErrorMessage() : null;
        return (server == null
                        ? SqlError.of(state, "%s", failure.getMessage())
                        : SqlError.of(state, "%s", server.getMessage())
                                .detail(server.getDetail())
                                .hint(server.getHint()))
                .causedBy(failure);
    }
}
