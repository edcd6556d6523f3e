package dev.mart.server.sql.parser;

import java.util.Arrays;
import java.util.stream.IntStream;

/// SQL text, and the way from the lexer's lines and columns to PostgreSQL's positions.
final class SourceText {
    private final String text;
    private final int[] lineStarts;
    /// The offsets of the second halves of surrogate pairs, which do not count as characters.
    private final int[] lowSurrogates;

    SourceText(String text) {
        this.text = text;
        IntStream.Builder lines = IntStream.builder().add(0);
        IntStream.Builder surrogates = IntStream.builder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", i + 1))) {
                lines.add(i + 1);
            } else if (Character.isLowSurrogate(c)) {
                surrogates.add(i);
            }
        }
        lineStarts = lines.build().toArray();
        lowSurrogates = surrogates.build().toArray();
    }

    int offset(int line, int column) {
        return lineStarts[line - 1] + column - 1;
    }

    int position(int offset) {
        int found = Arrays.binarySearch(lowSurrogates, offset);
        return offset - (found < 0 ? -found - 1 : found) + 1;
    }

    int length() {
        return text.length();
    }

    String substring(int from, int to) {
        return text.substring(from, to);
    }
}
