package dev.mart.server.pgwire;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.ByteOutput;
import dev.mart.server.session.Prepared;
import dev.mart.server.session.Severity;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.DuplexChannel;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Writes the server's messages. It waits while too many are on their way to the socket, so a client that reads
/// slowly slows the query down. One thread uses it at a time.
final class Outbox {
    private static final int FLUSH_BYTES = 128 << 10;
    private static final int MAX_UNSENT_BYTES = 1 << 20;
    private static final int LINGER_SECONDS = 5;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    private final Channel channel;
    private final Inbox inbox;
    private ByteOutput out = new ByteOutput();
    private ChannelFuture lastWrite;

    /// Where the message being written starts, or -1 between messages.
    private int messageStart = -1;

    private volatile Duration writeTimeout = Duration.ZERO;

    Outbox(Channel channel, Inbox inbox) {
        this.channel = channel;
        this.inbox = inbox;
        lastWrite = channel.newSucceededFuture();
        channel.config().setWriteBufferWaterMark(new WriteBufferWaterMark(MAX_UNSENT_BYTES / 2, MAX_UNSENT_BYTES));
    }

    /// Ends the connection once a client has kept a write waiting for this long; zero for never.
    void setWriteTimeout(Duration timeout) {
        writeTimeout = timeout;
    }

    /// Starts a message, whose body the caller writes before it calls [#end]. One that was not ended is dropped.
    ByteOutput begin(char type) {
        if (messageStart >= 0) {
            out.truncate(messageStart);
        }
        messageStart = out.size();
        out.writeByte(type);
        out.writeInt(0);
        return out;
    }

    void end() {
        setInt(out, messageStart + 1, out.size() - messageStart - 1);
        messageStart = -1;
    }

    /// Writes a message with no body.
    void send(char type) {
        begin(type);
        end();
    }

    /// Writes a message whose body is strings.
    void send(char type, String... strings) {
        begin(type);
        for (String string : strings) {
            writeString(string);
        }
        end();
    }

    void writeString(String text) {
        out.write(text.replace('\0', '?'));
        out.writeByte(0);
    }

    static void setInt(ByteOutput out, int at, int value) {
        INT.set(out.bytes(), at, value);
    }

    void answerEncryption(boolean agreed) {
        out.writeByte(agreed ? 'S' : 'N');
        flush();
    }

    /// Writes an ErrorResponse, or for a warning or notice a NoticeResponse.
    void report(Severity severity, SqlError report) {
        begin(severity == Severity.ERROR || severity == Severity.FATAL ? 'E' : 'N');
        writeField('S', severity.name());
        writeField('V', severity.name());
        writeField('C', report.state().code());
        writeField('M', report.getMessage());
        writeField('D', report.detail());
        writeField('H', report.hint());
        writeField('P', report.position() == 0 ? null : Integer.toString(report.position()));
        writeField('W', report.context());
        // By this name of PostgreSQL's routine, drivers know to prepare the statement again.
        writeField('R', report.getMessage().equals(Prepared.RESULT_CHANGED) ? "RevalidateCachedQuery" : null);
        out.writeByte(0);
        end();
    }

    private void writeField(char code, @Nullable String value) {
        if (value != null) {
            out.writeByte(code);
            writeString(value);
        }
    }

    /// Sends what was written if that is a lot. While the client is not reading, `check` may throw to give up.
    void flushIfFull(Runnable check) {
        if (out.size() >= FLUSH_BYTES) {
            flush(check);
        }
    }

    void flush() {
        flush(() -> {});
    }

    private void flush(Runnable check) {
        long waitedMillis = 0;
        while (!channel.isWritable() && !lastWrite.awaitUninterruptibly(Inbox.POLL_MILLIS)) {
            check.run();
            waitedMillis += Inbox.POLL_MILLIS;
            if (!writeTimeout.isZero() && waitedMillis > writeTimeout.toMillis()) {
                inbox.end(SqlError.of(
                        SqlState.CONNECTION_FAILURE, "terminating connection because the client stopped reading"));
            }
            SqlError endReason = inbox.endReason();
            if (endReason != null) {
                throw endReason;
            }
        }
        if (!channel.isActive()) {
            throw inbox.end(Inbox.lost());
        }
        write();
    }

    /// Sends what is left without waiting. The socket stays open for a while, because closing it with input
    /// unread would reset it, and the client might never see why.
    @SuppressWarnings("FutureReturnValueIgnored") // Whatever fails, the channel ends up closed.
    void close() {
        if (channel.isActive()) {
            write();
            lastWrite.addListener(_ -> ((DuplexChannel) channel).shutdownOutput());
            var linger = channel.eventLoop().schedule(() -> channel.close(), LINGER_SECONDS, TimeUnit.SECONDS);
            channel.closeFuture().addListener(_ -> linger.cancel(false));
        }
    }

    private void write() {
        if (out.size() > 0) {
            lastWrite =
                    channel.writeAndFlush(channel.alloc().ioBuffer(out.size()).writeBytes(out.bytes(), 0, out.size()));
            out.clear();
            if (out.bytes().length > 2 * FLUSH_BYTES) {
                out = new ByteOutput();
            }
        }
    }
}
