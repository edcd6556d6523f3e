package dev.mart.server.copy;

import dev.mart.common.type.Column;
import dev.mart.common.type.Layout;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.TextOutput;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/// Writes the rows of one COPY TO STDOUT, a line at a time.
public final class CopyWriter implements Sink {
    /// What follows a backslash for each control character from backspace to carriage return.
    static final String CONTROL_LETTERS = "btnvfr";

    private final CopyFormat format;
    private final CopyTarget target;
    private final TextOutput[] outputs;

    /// The fields whose values can never need a quote or an escape.
    private final BitSet plain = new BitSet();

    private final ByteOutput value = new ByteOutput();
    private final ByteOutput line = new ByteOutput();
    private long rows;

    /// Writes the header, if the format has one.
    public CopyWriter(CopyFormat format, List<Column> columns, ZoneId zone, CopyTarget target) {
        this.format = format;
        this.target = target;
        outputs = columns.stream()
                .map(column -> TextOutput.of(column.type(), zone))
                .toArray(TextOutput[]::new);
        if (isPunctuation(format.delimiter())
                && isPunctuation(format.quote())
                && (!format.csv() || format.nullText().length == 0)) {
            IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).type().layout() != Layout.TEXT)
                    .forEach(plain::set);
            plain.andNot(format.forceQuote());
        }
        if (format.header() != CopyFormat.Header.NONE) {
            for (int i = 0; i < columns.size(); i++) {
                startField(i);
                value.write(columns.get(i).name());
                writeValue(false);
            }
            endLine();
        }
    }

    @Override
    public boolean accept(Batch batch) {
        FlatVector[] columns = batch.columns().stream().map(Vector::flatten).toArray(FlatVector[]::new);
        for (int row = 0; row < batch.size(); row++) {
            for (int i = 0; i < columns.length; i++) {
                startField(i);
                if (columns[i].isNull(row)) {
                    line.write(format.nullText(), 0, format.nullText().length);
                } else if (plain.get(i)) {
                    outputs[i].write(columns[i], row, line);
                } else {
                    outputs[i].write(columns[i], row, value);
                    writeValue(format.forceQuote().get(i));
                }
            }
            endLine();
        }
        rows += batch.size();
        return true;
    }

    public long rows() {
        return rows;
    }

    /// Whether the character is one of the usual ones that only text can hold.
    private static boolean isPunctuation(byte character) {
        return ",;|\t\"'".indexOf(character) >= 0;
    }

    private void startField(int field) {
        value.clear();
        if (field > 0) {
            line.writeByte(format.delimiter());
        }
    }

    private void endLine() {
        line.writeByte('\n');
        if (format.encoding() != Encoding.UTF8) {
            format.encoding().convert(line);
        }
        target.write(line);
        line.clear();
    }

    private void writeValue(boolean forceQuote) {
        if (!format.csv()) {
            writeEscaped(value.bytes(), value.size());
        } else if (forceQuote || needsQuotes(value.bytes(), value.size())) {
            writeQuoted(value.bytes(), value.size());
        } else {
            line.write(value.bytes(), 0, value.size());
        }
    }

    private void writeEscaped(byte[] bytes, int size) {
        int written = 0;
        for (int at = 0; at < size; at++) {
            byte next = bytes[at];
            boolean control = next >= '\b' && next <= '\r';
            if (control || next == '\\' || next == format.delimiter()) {
                line.write(bytes, written, at);
                line.writeByte('\\');
                line.writeByte(control ? CONTROL_LETTERS.charAt(next - '\b') : next);
                written = at + 1;
            }
        }
        line.write(bytes, written, size);
    }

    private boolean needsQuotes(byte[] bytes, int size) {
        for (int at = 0; at < size; at++) {
            if (bytes[at] == format.delimiter() || bytes[at] == format.quote() || Lines.isNewline(bytes[at])) {
                return true;
            }
        }
        return format.isNullText(bytes, 0, size)
                || (outputs.length == 1 && size == 2 && Lines.isEndMarker(bytes, 0, size));
    }

    private void writeQuoted(byte[] bytes, int size) {
        line.writeByte(format.quote());
        for (int at = 0; at < size; at++) {
            if (bytes[at] == format.quote() || bytes[at] == format.escape()) {
                line.writeByte(format.escape());
            }
            line.writeByte(bytes[at]);
        }
        line.writeByte(format.quote());
    }
}
