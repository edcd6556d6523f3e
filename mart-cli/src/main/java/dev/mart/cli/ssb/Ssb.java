package dev.mart.cli.ssb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/// The benchmark's SQL.
public final class Ssb {
    private static final Pattern NAMED_QUERY = Pattern.compile("-- (\\S+)\n([^;]+);");

    private Ssb() {}

    /// The five CREATE TABLE statements, as one script.
    public static String schema() {
        return read("schema.sql");
    }

    /// The 13 queries in order, by their names from "q1.1" to "q4.3".
    public static ImmutableMap<String, String> queries() {
        return namedQueries(read("queries.sql"));
    }

    /// The queries of a script in which each follows a comment with its name.
    public static ImmutableMap<String, String> namedQueries(String script) {
        return NAMED_QUERY
                .matcher(script)
                .results()
                .collect(ImmutableMap.toImmutableMap(match -> match.group(1), match -> match.group(2)));
    }

    /// Generates a table's rows straight into a COPY, and gives their number.
    public static long load(Connection connection, SsbTable table, double scale) throws SQLException, IOException {
        PGCopyOutputStream copy = new PGCopyOutputStream(connection.unwrap(PGConnection.class), table.copyStatement());
        SsbGenerator.write(table, scale, copy);
        return copy.endCopy();
    }

    private static String read(String file) {
        try {
            return Resources.toString(Resources.getResource(Ssb.class, file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
