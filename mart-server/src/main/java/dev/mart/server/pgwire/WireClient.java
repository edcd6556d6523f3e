package dev.mart.server.pgwire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.value.ByteOutput;
import dev.mart.server.copy.CopySource;
import dev.mart.server.copy.CopyTarget;
import dev.mart.server.session.Client;
import dev.mart.server.session.Severity;
import org.jspecify.annotations.Nullable;

/// What a session needs of its client in the middle of a statement, done by the protocol's messages.
final class WireClient implements Client {
    private final Inbox inbox;
    private final Outbox outbox;
    private final Statements statements;

    WireClient(Inbox inbox, Outbox outbox, Statements statements) {
        this.inbox = inbox;
        this.outbox = outbox;
        this.statements = statements;
    }

    @Override
    public void notice(Severity severity, SqlError notice) {
        outbox.report(severity, notice);
    }

    @Override
    public CopySource copyIn(int columns, Cancellation cancellation) {
        announceCopy('G', columns);
        outbox.flush();
        return () -> nextCopyData(cancellation::check);
    }

    @Override
    public CopyTarget copyOut(int columns, Cancellation cancellation) {
        announceCopy('H', columns);
        Runnable check = cancellation::check;
        return new CopyTarget() {
            @Override
            public void write(ByteOutput line) {
                outbox.begin(Frame.COPY_DATA).write(line.bytes(), 0, line.size());
                outbox.end();
                outbox.flushIfFull(check);
            }

            @Override
            public void finish() {
                outbox.send('c');
            }
        };
    }

    @Override
    public void deallocate(@Nullable String statement) {
        if (statement == null) {
            statements.closeNamedStatements();
        } else {
            var _ = statements.statement(statement);
            statements.closeStatement(statement);
        }
    }

    @Override
    public void disconnect(SqlError reason) {
        inbox.end(reason);
    }

    private void announceCopy(char type, int columns) {
        ByteOutput out = outbox.begin(type);
        out.writeByte(0);
        out.writeShort(columns);
        for (int i = 0; i < columns; i++) {
            out.writeShort(0);
        }
        outbox.end();
    }

    private byte @Nullable [] nextCopyData(Runnable check) {
        Frame frame = inbox.take(check);
        // Some clients send these after every Execute, without noticing that it began a COPY.
        while (frame.type() == 'H' || frame.type() == 'S') {
            frame = inbox.take(check);
        }
        return switch (frame.type()) {
            case Frame.COPY_DATA -> frame.body();
            case 'c' -> null;
            case 'f' ->
                throw SqlError.of(
                        SqlState.QUERY_CANCELED,
                        "COPY from stdin failed: %s",
                        CharMatcher.is('\0').trimTrailingFrom(new String(frame.body(), UTF_8)));
            default ->
                throw inbox.end(SqlError.of(
                        SqlState.PROTOCOL_VIOLATION, "unexpected message type 0x%02X during COPY from stdin", (int)
                                frame.type()));
        };
    }
}
