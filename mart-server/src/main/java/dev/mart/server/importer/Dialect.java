package dev.mart.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What differs between JDBC sources. Sessions are put in UTC, so that a watermark means the same on every run.
enum Dialect {
    POSTGRESQL("SET TIME ZONE 'UTC'"),
    /// MariaDB too. The server must bear with a reader that waits for Mart's disks.
    MYSQL("SET time_zone = '+00:00', net_write_timeout = 3600"),
    OTHER("");

    private static final int FETCH_ROWS = 1000;

    private final String setUp;

    Dialect(String setUp) {
        this.setUp = setUp;
    }

    static Dialect of(String url) {
        return url.startsWith("jdbc:postgresql:")
                ? POSTGRESQL
                : url.startsWith("jdbc:mariadb:") || url.startsWith("jdbc:mysql:") ? MYSQL : OTHER;
    }

    /// Settings of the driver, which the URL may override.
    Map<String, String> properties() {
        return switch (this) {
            case POSTGRESQL -> Map.of("ApplicationName", "Mart import", "loginTimeout", "30", "tcpKeepAlive", "true");
            case MYSQL ->
                Map.of(
                        "connectTimeout",
                        "30000",
                        "allowLocalInfile",
                        "false",
                        "tinyInt1isBit",
                        "false",
                        "yearIsDateType",
                        "false");
            case OTHER -> Map.of();
        };
    }

    /// PostgreSQL's driver only streams inside a transaction.
    void prepare(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        if (this != OTHER) {
            connection.setReadOnly(true);
            try (Statement statement = connection.createStatement()) {
                statement.execute(setUp);
            }
        }
    }

    /// The size at which the driver streams rows. MySQL's own reads them all unless it gets this very one.
    static int fetchSize(Connection connection) throws SQLException {
        return hasMySqlDriver(connection) ? Integer.MIN_VALUE : FETCH_ROWS;
    }

    private static boolean hasMySqlDriver(Connection connection) throws SQLException {
        return connection.getMetaData().getDriverName().startsWith("MySQL");
    }

    /// Reads one value of the current row as text that Mart takes.
    interface Reader {
        @Nullable
        String read(ResultSet rows, int column) throws SQLException;
    }

    /// Times are not read as strings, which other drivers than PostgreSQL's make by way of the JVM's time zone.
    Reader reader(Connection connection, int jdbcType) throws SQLException {
        if (this == POSTGRESQL) {
            return ResultSet::getString;
        }
        return switch (jdbcType) {
            case Types.BIT, Types.BOOLEAN ->
                (rows, column) -> {
                    long bits = rows.getLong(column);
                    return rows.wasNull() ? null : Long.toUnsignedString(bits);
                };
            case Types.TIME -> hasMySqlDriver(connection) ? Dialect::readAsSent : ResultSet::getString;
            case Types.TIMESTAMP ->
                this == MYSQL ? readerInUtc() : (rows, column) -> text(rows.getObject(column, LocalDateTime.class));
            case Types.TIMESTAMP_WITH_TIMEZONE ->
                (rows, column) -> {
                    OffsetDateTime time = rows.getObject(column, OffsetDateTime.class);
                    return time == null ? null : text(LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC));
                };
            default -> ResultSet::getString;
        };
    }

    /// MySQL's driver drops the sign of -00:30:00 from a string.
    private static @Nullable String readAsSent(ResultSet rows, int column) throws SQLException {
        byte[] sent = rows.getBytes(column);
        return sent == null ? null : new String(sent, UTF_8);
    }

    /// MariaDB's driver takes even a `LocalDateTime` through the JVM's zone, which moves a time that daylight saving
    /// skips there. It is still asked for one, because only that refuses a date such as 2024-03-00.
    private static Reader readerInUtc() {
        Calendar utc = GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
        return (rows, column) -> {
            if (rows.getObject(column, LocalDateTime.class) == null) {
                return null;
            }
            return text(LocalDateTime.ofInstant(rows.getTimestamp(column, utc).toInstant(), ZoneOffset.UTC));
        };
    }

    private static @Nullable String text(@Nullable LocalDateTime time) {
        return time == null ? null : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }
}
