package dev.mart.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.copy.CopySource;
import dev.mart.server.imports.ImportSource;
import dev.mart.server.imports.Target;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The rows of one query of another database, streamed as the text of a COPY.
final class JdbcFeed implements Feed, CopySource, AutoCloseable {
    private static final int CHUNK_CHARS = 64 << 10;
    /// A source that sends nothing for this long is taken for lost.
    private static final Duration SILENCE_LIMIT = Duration.ofHours(6);
    private static final Set<Integer> NUMBERS =
            Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL);
    private static final Set<Integer> TIMES = Set.of(Types.DATE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE);
    private static final Set<Integer> BYTES = Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);
    private static final Escaper COPY_TEXT = Escapers.builder()
            .addEscape('\\', "\\\\")
            .addEscape('\t', "\\t")
            .addEscape('\n', "\\n")
            .addEscape('\r', "\\r")
            .build();
    private static final Logger LOG = LoggerFactory.getLogger(JdbcFeed.class);

    private record SourceColumn(String label, int jdbcType) {}

    private final RunSession session;
    private final ImportSource.Jdbc source;
    private final @Nullable String password;
    private final Dialect dialect;
    private final Connection connection;
    private final List<ColumnDefinition> columns = new ArrayList<>();
    private final List<Dialect.Reader> readers = new ArrayList<>();
    private volatile @Nullable PreparedStatement statement;
    private @Nullable ResultSet rows;
    private volatile boolean finished;

    JdbcFeed(RunSession session, Drivers drivers, ImportSource.Jdbc source, @Nullable String password) {
        this.session = session;
        this.source = source;
        this.password = password;
        dialect = Dialect.of(source.url());
        Properties properties = new Properties();
        properties.putAll(dialect.properties());
        Optional.ofNullable(source.user()).ifPresent(user -> properties.put("user", user));
        Optional.ofNullable(password).ifPresent(_ -> properties.put("password", password));
        session.step("connect to the source");
        connection = call("connect to", () -> drivers.find(source.url()).connect(source.url(), properties));
        session.cancellation().onCancel(_ -> Thread.startVirtualThread(this::abort));
    }

    /// Starts the query, for the rows in `window` or else for all.
    void open(Target target, @Nullable Window window) {
        session.step("query the source");
        rows = call("query", () -> {
            dialect.prepare(connection);
            try {
                connection.setNetworkTimeout(Runnable::run, (int) SILENCE_LIMIT.toMillis());
            } catch (SQLFeatureNotSupportedException _) {
                LOG.debug("The driver has no timeouts");
            }
            ResultSet result = window == null ? prepare(source.query()).executeQuery() : select(target, window);
            ResultSetMetaData shape = result.getMetaData();
            for (int i = 1; i <= shape.getColumnCount(); i++) {
                columns.add(match(target, shape, i));
                readers.add(dialect.reader(connection, shape.getColumnType(i)));
            }
            return result;
        });
    }

    /// Rows with no watermark are asked for too, so that they fail the run rather than go missing.
    private ResultSet select(Target target, Window window) throws SQLException {
        String from = "SELECT * FROM (" + source.query() + "\n) mart_source WHERE ";
        SourceColumn column = describe(from + "1 = 0", target, window.column());
        String quote = connection.getMetaData().getIdentifierQuoteString().strip();
        String name = quote + column.label().replace(quote, quote + quote) + quote;
        PreparedStatement select = prepare(from + name + " >= ? OR " + name + " IS NULL");
        select.setObject(1, comparable(window.sourceBound(), column.jdbcType()));
        return select.executeQuery();
    }

    private SourceColumn describe(String emptyQuery, Target target, ColumnDefinition watermark) throws SQLException {
        try (PreparedStatement probe = prepare(emptyQuery);
                ResultSet none = probe.executeQuery()) {
            ResultSetMetaData shape = none.getMetaData();
            for (int i = 1; i <= shape.getColumnCount(); i++) {
                if (match(target, shape, i).equals(watermark)) {
                    return new SourceColumn(shape.getColumnLabel(i), shape.getColumnType(i));
                }
            }
        }
        throw Landing.lacking("watermark", watermark.name());
    }

    /// The bound in a type that lets the source use an index. It may be lowered, but never raised.
    private static Object comparable(Object bound, int jdbcType) {
        return switch (bound) {
            case BigDecimal number
            when jdbcType != Types.NUMERIC && jdbcType != Types.DECIMAL -> {
                BigInteger whole = number.setScale(0, RoundingMode.FLOOR).toBigInteger();
                yield whole.bitLength() < Long.SIZE ? whole.longValue() : number;
            }
            case LocalDateTime time when jdbcType == Types.DATE -> time.toLocalDate();
            case LocalDateTime time when jdbcType == Types.TIMESTAMP_WITH_TIMEZONE -> time.atOffset(ZoneOffset.UTC);
            default -> bound;
        };
    }

    private static ColumnDefinition match(Target target, ResultSetMetaData shape, int index) throws SQLException {
        ColumnDefinition column;
        try {
            column = target.column(shape.getColumnLabel(index));
        } catch (SqlError e) {
            throw e.hint("The source has it. Add it to the table, or import a query that leaves it out.");
        }
        int type = shape.getColumnType(index);
        boolean misordered =
                column.equals(target.watermark()) && !(Target.isNumber(column.type()) ? NUMBERS : TIMES).contains(type);
        if (misordered || BYTES.contains(type)) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "column \"%s\" has type %s in the source, and %s in the table",
                            column.name(),
                            shape.getColumnTypeName(index),
                            column.type())
                    .hint("Import a query that converts it.");
        }
        return column;
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(sql);
        statement = prepared;
        prepared.setFetchSize(Dialect.fetchSize(connection));
        return prepared;
    }

    @Override
    public List<ColumnDefinition> columns() {
        return columns;
    }

    @Override
    public long writeTo(QualifiedName table) {
        return session.copyIn(table, columns, this);
    }

    @Override
    public byte @Nullable [] next() {
        if (finished) {
            return null;
        }
        session.step("read from the source");
        return call("read", () -> {
            ResultSet result = requireNonNull(rows);
            StringBuilder chunk = new StringBuilder(CHUNK_CHARS);
            while (chunk.length() < CHUNK_CHARS) {
                if (!result.next()) {
                    finished = true;
                    break;
                }
                for (int i = 0; i < readers.size(); i++) {
                    String value = readers.get(i).read(result, i + 1);
                    chunk.append(value == null ? "\\N" : COPY_TEXT.escape(value))
                            .append(i == readers.size() - 1 ? '\n' : '\t');
                }
            }
            return chunk.toString().getBytes(UTF_8);
        });
    }

    /// A driver's failure is not kept as the cause, because its text may hold the password.
    private <T> T call(String verb, Callable<T> action) {
        try {
            return action.call();
        } catch (SqlError e) {
            throw e;
        } catch (Exception | LinkageError e) {
            session.cancellation().check();
            String message = e instanceof SQLException ? Strings.nullToEmpty(e.getMessage()) : e.toString();
            throw SqlError.of(
                    SqlState.FDW_ERROR,
                    "could not %s the source: %s",
                    verb,
                    Strings.isNullOrEmpty(password) ? message : message.replace(password, "********"));
        }
    }

    /// Closing in the ordinary way would first read all the rows that are left.
    private void abort() {
        if (finished) {
            return;
        }
        Statement running = statement;
        if (running != null) {
            quietly(running::cancel);
        }
        quietly(() -> connection.abort(Runnable::run));
    }

    @Override
    public void close() {
        abort();
        if (finished) {
            quietly(connection::rollback);
        }
        finished = true;
        quietly(connection);
    }

    /// Nothing was written to the source, so a failure to leave it loses nothing.
    private static void quietly(AutoCloseable ending) {
        try {
            ending.close();
        } catch (Exception e) {
            LOG.debug("Leaving a source failed with {}", e.getClass().getName());
        }
    }
}
