package dev.mart.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.core.NativeQuery;

/// SQL statements, separated by semicolons, and the name of where they came from.
public record Script(String source, String text) {
    /// A pattern for spaces and comments.
    static final String COMMENTS = "(?:\\s|--[^\\n]*+|/\\*.*?\\*/)*+";

    /// One statement, and the line of the script on which its text starts.
    public record Command(String sql, int line) {}

    public static Script decode(String source, byte[] utf8) throws IOException {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString();
            return new Script(source, text.startsWith("\uFEFF") ? text.substring(1) : text);
        } catch (CharacterCodingException e) {
            throw new IOException(source + " is not UTF-8 text", e);
        }
    }

    /// Whether no statement is left open: there is nothing but comments after the last semicolon.
    public boolean isComplete() throws SQLException {
        String last = new Script(source, text + "\nnext")
                .commands().stream()
                        .reduce((_, later) -> later)
                        .map(Command::sql)
                        .orElse("");
        return last.matches("(?s)" + COMMENTS + "next");
    }

    /// Splits the text as the JDBC driver would, which knows quotes and comments.
    public List<Command> commands() throws SQLException {
        List<Command> commands = new ArrayList<>();
        int offset = 0;
        int line = 1;
        for (NativeQuery query : org.postgresql.core.Parser.parseJdbcSql(text, true, false, true, false, false)) {
            String sql = query.nativeSql.strip();
            int start = Math.max(offset, text.indexOf(sql, offset));
            line += CharMatcher.is('\n').countIn(text.subSequence(offset, start));
            offset = start;
            if (!sql.isEmpty()) {
                commands.add(new Command(sql, line));
            }
        }
        return commands;
    }
}
