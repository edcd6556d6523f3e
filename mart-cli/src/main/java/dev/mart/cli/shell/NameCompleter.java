package dev.mart.cli.shell;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.mart.engine.function.QuotingFunctions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;

/// Completes the names of tables and columns. If the statement names tables, only their columns are offered.
final class NameCompleter implements Completer {
    private static final Set<String> BEFORE_TABLES =
            Set.of("from", "join", "into", "table", "update", "truncate", "copy", "d");

    private final Connection connection;
    private @Nullable SetMultimap<String, String> columnsByTable;

    NameCompleter(Connection connection) {
        this.connection = connection;
    }

    /// Makes the next completion ask for the names again.
    void forget() {
        columnsByTable = null;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        SetMultimap<String, String> known = known();
        Set<String> names = new TreeSet<>(known.keySet());
        if (line.wordIndex() == 0
                || !BEFORE_TABLES.contains(Ascii.toLowerCase(line.words().get(line.wordIndex() - 1)))) {
            List<String> tables = line.words().stream()
                    .map(word -> word.startsWith("\"") ? word : Ascii.toLowerCase(word))
                    .filter(known::containsKey)
                    .toList();
            (tables.isEmpty() ? known.keySet() : tables).forEach(table -> names.addAll(known.get(table)));
        }
        names.forEach(name -> candidates.add(new Candidate(name, name, null, null, null, null, false)));
    }

    private SetMultimap<String, String> known() {
        if (columnsByTable == null) {
            SetMultimap<String, String> found = HashMultimap.create();
            try {
                Names.allColumns(connection).rows().forEach(row -> found.put(quoted(row.get(0)), quoted(row.get(1))));
            } catch (SQLException e) {
                // As in a failed transaction. The next statement will say what is wrong.
                return found;
            }
            columnsByTable = found;
        }
        return columnsByTable;
    }

    private static String quoted(@Nullable String name) {
        return QuotingFunctions.identifier(requireNonNull(name));
    }
}
