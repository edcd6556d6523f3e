package dev.mart.server.pgwire;

import dev.mart.common.type.Column;
import dev.mart.common.type.PgType;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.value.BinaryOutput;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.TextOutput;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.server.session.Session;
import dev.mart.server.system.ColumnOrigin;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/// Writes batches as DataRow messages.
final class RowWriter implements Sink {
    private final Outbox outbox;
    private final Runnable checkCancelled;
    private final BinaryOutput[] outputs;

    RowWriter(Outbox outbox, List<Column> columns, Formats formats, Session session) {
        this.outbox = outbox;
        checkCancelled = session::checkCancelled;
        outputs = new BinaryOutput[columns.size()];
        for (int i = 0; i < outputs.length; i++) {
            SqlType type = columns.get(i).type();
            outputs[i] = formats.isBinary(i) ? BinaryOutput.of(type) : TextOutput.of(type, session.zone())::write;
        }
    }

    /// Writes a RowDescription.
    static void describe(Outbox outbox, List<Column> columns, List<ColumnOrigin> origins, Formats formats) {
        ByteOutput out = outbox.begin('T');
        out.writeShort(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            PgType type = PgType.of(column.type().kind());
            outbox.writeString(column.name());
            ColumnOrigin origin = origins.isEmpty() ? ColumnOrigin.NONE : origins.get(i);
            out.writeInt(origin.relationOid());
            out.writeShort(origin.number());
            out.writeInt(type.oid());
            out.writeShort(type.size());
            out.writeInt(PgType.modifier(column.type()));
            out.writeShort(formats.isBinary(i) ? 1 : 0);
        }
        outbox.end();
    }

    @Override
    public boolean accept(Batch batch) {
        FlatVector[] columns = new FlatVector[outputs.length];
        Arrays.setAll(columns, i -> batch.column(i).flatten());
        boolean[][] nulls = Stream.of(columns).map(FlatVector::nulls).toArray(boolean[][]::new);
        for (int row = 0; row < batch.size(); row++) {
            ByteOutput out = outbox.begin('D');
            out.writeShort(columns.length);
            for (int i = 0; i < columns.length; i++) {
                out.writeInt(-1);
                if (nulls[i] == null || !nulls[i][row]) {
                    int start = out.size();
                    outputs[i].write(columns[i], row, out);
                    Outbox.setInt(out, start - Integer.BYTES, out.size() - start);
                }
            }
            outbox.end();
            outbox.flushIfFull(checkCancelled);
        }
        return true;
    }
}
