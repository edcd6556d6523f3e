package dev.mart.server.pgwire;

import com.google.common.base.Stopwatch;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Column;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.value.ByteOutput;
import dev.mart.server.session.Results;
import dev.mart.server.session.Session;
import dev.mart.server.session.Sessions;
import dev.mart.server.session.Severity;
import dev.mart.server.settings.Setting;
import dev.mart.server.settings.Settings;
import dev.mart.server.system.ColumnOrigin;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Answers the requests of a client that has signed in, until it leaves.
final class Conversation {
    private final Inbox inbox;
    private final Outbox outbox;
    private final Session session;
    private final Statements statements;
    private final ExtendedQueries extended;
    private final Map<Setting<?>, String> reported = new HashMap<>();

    /// After an error in the extended protocol, requests are passed over up to the next Sync.
    private boolean awaitingSync;

    Conversation(Inbox inbox, Outbox outbox, Session session, Statements statements) {
        this.inbox = inbox;
        this.outbox = outbox;
        this.session = session;
        this.statements = statements;
        extended = new ExtendedQueries(outbox, session, statements);
    }

    void run() {
        ByteOutput key = outbox.begin('K');
        key.writeInt(session.processId());
        key.writeInt(session.cancelKey());
        outbox.end();
        readyForQuery();
        for (Frame frame = nextFrame(); frame.type() != 'X'; frame = nextFrame()) {
            if (!awaitingSync || frame.type() == 'S') {
                answer(frame);
            }
        }
    }

    private Frame nextFrame() {
        Duration timeout = session.idleTimeout();
        if (timeout.isZero()) {
            return inbox.take();
        }
        Stopwatch idle = Stopwatch.createStarted();
        return inbox.take(() -> {
            if (idle.elapsed().compareTo(timeout) > 0) {
                throw session.holdsNothing()
                        ? SqlError.of(
                                SqlState.IDLE_SESSION_TIMEOUT, "terminating connection due to idle-session timeout")
                        : SqlError.of(
                                SqlState.IDLE_IN_TRANSACTION_SESSION_TIMEOUT,
                                "terminating connection due to idle-in-transaction timeout");
            }
        });
    }

    private void answer(Frame frame) {
        try {
            outbox.setWriteTimeout(session.writeTimeout());
            dispatch(Request.decode(frame));
        } catch (MessageReader.Malformed e) {
            throw e;
        } catch (RuntimeException | Error e) {
            session.fail();
            SqlError endReason = inbox.endReason();
            if (endReason != null) {
                throw endReason;
            }
            outbox.report(Severity.ERROR, Sessions.explain(e));
            outbox.flush();
            awaitingSync = true;
        }
        if (frame.type() == 'Q' || frame.type() == 'S' || frame.type() == 'F') {
            readyForQuery();
        } else {
            outbox.flushIfFull(() -> {});
        }
    }

    private void dispatch(Request request) {
        switch (request) {
            case Request.Query(String sql) -> query(sql);
            case Request.Parse parse -> extended.parse(parse);
            case Request.Bind bind -> extended.bind(bind);
            case Request.Describe describe -> extended.describe(describe);
            case Request.Execute execute -> extended.execute(execute);
            case Request.Close close -> extended.close(close);
            case Request.Signal.SYNC -> session.sync();
            case Request.Signal.FLUSH -> outbox.flush();
            case Request.Signal.FUNCTION_CALL -> throw SqlError.unsupported("the function call protocol");
            case Request.Signal.LATE_COPY_MESSAGE -> {}
        }
    }

    private void query(String sql) {
        statements.closeStatement("");
        statements.closePortal("");
        int count = session.run(sql, new Results() {
            @Override
            public Sink rows(List<Column> columns) {
                return rows(columns, List.of());
            }

            @Override
            public Sink rows(List<Column> columns, List<ColumnOrigin> origins) {
                RowWriter.describe(outbox, columns, origins, Formats.TEXT);
                return new RowWriter(outbox, columns, Formats.TEXT, session);
            }

            @Override
            public void complete(String tag) {
                outbox.send('C', tag);
            }
        });
        if (count == 0) {
            outbox.send('I');
        }
    }

    private void readyForQuery() {
        awaitingSync = false;
        for (Setting<?> setting : Settings.REPORTED) {
            String value = session.show(setting);
            if (!value.equals(reported.put(setting, value))) {
                outbox.send('S', setting.name(), value);
            }
        }
        outbox.begin('Z')
                .writeByte(
                        switch (session.status()) {
                            case IDLE, IMPLICIT -> 'I';
                            case IN_BLOCK -> 'T';
                            case FAILED -> 'E';
                        });
        outbox.end();
        outbox.flush();
    }
}
