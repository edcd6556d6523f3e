package dev.mart.cli.shell;

import dev.mart.cli.client.Script;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultParser;

/// Tells the line editor when a statement is complete, and which word is to be completed.
final class StatementParser extends DefaultParser {
    private static final Pattern COMMAND = Pattern.compile("(?is)\\\\.*|(?:exit|quit|help);?");

    StatementParser() {
        setEscapeChars(null);
        setQuoteChars(new char[0]);
    }

    /// Whether the input is for the shell rather than the server.
    static boolean isCommand(String input) {
        return COMMAND.matcher(input.strip()).matches();
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && !isCommand(line) && !isComplete(line)) {
            throw new EOFError(-1, cursor, "the statement has no semicolon yet");
        }
        return super.parse(line, cursor, context);
    }

    private static boolean isComplete(String line) {
        try {
            return new Script("", line).isComplete();
        } catch (SQLException e) {
            // The driver finds a quote or comment that is still open.
            return false;
        }
    }

    @Override
    public boolean isDelimiterChar(CharSequence buffer, int at) {
        char character = buffer.charAt(at);
        return !Character.isLetterOrDigit(character) && character != '_' && character != '"';
    }
}
