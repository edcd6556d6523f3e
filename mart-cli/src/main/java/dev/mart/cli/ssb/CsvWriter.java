package dev.mart.cli.ssb;

import java.io.IOException;
import java.io.OutputStream;

/// Writes CSV rows of ASCII text and natural numbers without allocating. A field is any run of `append` calls,
/// closed by `endField`; nothing is escaped.
final class CsvWriter {
    private static final int CHUNK_BYTES = 1 << 16;
    private static final int MAX_ROW_BYTES = 1 << 10;

    private final OutputStream out;
    private final byte[] buffer = new byte[CHUNK_BYTES + MAX_ROW_BYTES];
    private int size;

    CsvWriter(OutputStream out) {
        this.out = out;
    }

    CsvWriter field(String text) {
        return append(text).endField();
    }

    CsvWriter field(long number) {
        return append(number).endField();
    }

    CsvWriter append(String text) {
        for (int i = 0; i < text.length(); i++) {
            buffer[size + i] = (byte) text.charAt(i);
        }
        size += text.length();
        return this;
    }

    CsvWriter append(long number) {
        return appendPadded(number, 1);
    }

    /// Appends `number`, led by zeros if it has fewer than `minDigits`.
    CsvWriter appendPadded(long number, int minDigits) {
        int digits = 1;
        for (long bound = 10; bound <= number; bound *= 10) {
            digits++;
        }
        int start = size;
        size += Math.max(digits, minDigits);
        long rest = number;
        for (int i = size - 1; i >= start; i--) {
            buffer[i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return this;
    }

    CsvWriter endField() {
        buffer[size++] = ',';
        return this;
    }

    /// Ends the row, whose last field has been closed.
    void endRow() throws IOException {
        buffer[size - 1] = '\n';
        if (size >= CHUNK_BYTES) {
            flush();
        }
    }

    void flush() throws IOException {
        out.write(buffer, 0, size);
        size = 0;
    }
}
