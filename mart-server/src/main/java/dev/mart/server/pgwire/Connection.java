package dev.mart.server.pgwire;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.auth.ClientTls;
import dev.mart.server.auth.Passwords;
import dev.mart.server.session.Session;
import dev.mart.server.session.Sessions;
import dev.mart.server.session.Severity;
import io.netty.channel.Channel;

/// One client's connection, from its first byte to its last, on a thread of its own.
final class Connection implements Runnable {
    private final FrameDecoder decoder = new FrameDecoder();
    private final Inbox inbox;
    private final Outbox outbox;
    private final Encryption encryption;
    private final Sessions sessions;
    private final Passwords passwords;

    Connection(Channel channel, ClientTls tls, Sessions sessions, Passwords passwords) {
        inbox = new Inbox(channel);
        outbox = new Outbox(channel, inbox);
        encryption = new Encryption(channel, tls, () -> decoder.holdsBytes() || !inbox.isEmpty());
        this.sessions = sessions;
        this.passwords = passwords;
        channel.pipeline().addLast(decoder, inbox);
    }

    @Override
    public void run() {
        try {
            new SignIn(inbox, outbox, encryption, sessions, passwords).run().ifPresent(this::serve);
        } catch (MessageReader.Malformed e) {
            outbox.report(Severity.FATAL, SqlError.of(SqlState.PROTOCOL_VIOLATION, "%s", e.getMessage()));
        } catch (RuntimeException | Error e) {
            outbox.report(Severity.FATAL, Sessions.explain(e));
        } finally {
            inbox.end(Inbox.lost());
            outbox.close();
        }
    }

    /// Stops what the connection is doing, and ends it with `reason`. Any thread may call it.
    void terminate(SqlError reason) {
        inbox.end(reason);
    }

    private void serve(SignIn.Visitor visitor) {
        Statements statements = new Statements();
        try (Session session =
                sessions.open(visitor.user(), visitor.settings(), new WireClient(inbox, outbox, statements))) {
            inbox.onEnd(session::terminate);
            decoder.signedIn();
            new Conversation(inbox, outbox, session, statements).run();
        }
    }
}
