package dev.mart.server.pgwire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.ByteOutput;
import dev.mart.server.auth.Passwords;
import dev.mart.server.auth.ScramExchange;
import dev.mart.server.session.Sessions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The opening of a connection: agreeing on encryption, then either a cancel request or a password exchange.
final class SignIn {
    /// Who signed in, and the settings that they asked for.
    record Visitor(String user, Map<String, String> settings) {}

    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final int PROTOCOL_MAJOR = 3;
    private static final Pattern OPTION = Pattern.compile("\\s*(?:-c\\s*|--)([^=\\s]+)=((?:\\\\.|[^\\\\\\s])*+)\\s*");
    private static final int AUTHENTICATED = 0;
    private static final int SASL = 10;
    private static final int SASL_CONTINUE = 11;
    private static final int SASL_FINAL = 12;

    private final Inbox inbox;
    private final Outbox outbox;
    private final Encryption encryption;
    private final Sessions sessions;
    private final Passwords passwords;
    private final Stopwatch elapsed = Stopwatch.createStarted();

    SignIn(Inbox inbox, Outbox outbox, Encryption encryption, Sessions sessions, Passwords passwords) {
        this.inbox = inbox;
        this.outbox = outbox;
        this.encryption = encryption;
        this.sessions = sessions;
        this.passwords = passwords;
    }

    /// Empty if the client only came to cancel a statement.
    Optional<Visitor> run() {
        MessageReader in = new MessageReader(take());
        int code = in.readInt();
        while (Frame.asksForEncryption(code)) {
            outbox.answerEncryption(code == Frame.SSL_REQUEST && encryption.start());
            in = new MessageReader(take());
            code = in.readInt();
        }
        if (code == Frame.CANCEL_REQUEST) {
            sessions.cancel(in.readInt(), in.readInt());
            return Optional.empty();
        }
        Map<String, String> parameters = readParameters(code >>> 16, code & 0xFFFF, in);
        String user = Strings.nullToEmpty(parameters.remove("user"));
        if (user.isEmpty()) {
            throw SqlError.of(SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "no user name specified in startup packet");
        }
        encryption.requireIfDue(inbox.client());
        sessions.requireServing();
        authenticate(user);
        String database = requireNonNullElse(Strings.emptyToNull(parameters.remove("database")), user);
        if (!database.equals(Sessions.DATABASE)) {
            throw SqlError.of(SqlState.INVALID_CATALOG_NAME, "database \"%s\" does not exist", database)
                    .hint("Connect to the database \"" + Sessions.DATABASE + "\".");
        }
        Map<String, String> settings = parseOptions(Strings.nullToEmpty(parameters.remove("options")));
        settings.putAll(parameters);
        return Optional.of(new Visitor(user, settings));
    }

    private Map<String, String> readParameters(int major, int minor, MessageReader in) {
        if (major != PROTOCOL_MAJOR) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "unsupported frontend protocol %d.%d: server supports 3.0 to 3.0",
                    major,
                    minor);
        }
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String name = in.readString(); !name.isEmpty(); name = in.readString()) {
            parameters.put(name, in.readString());
        }
        in.expectEnd();
        List<String> extensions = parameters.keySet().stream()
                .filter(name -> name.startsWith("_pq_."))
                .toList();
        if (minor > 0 || !extensions.isEmpty()) {
            ByteOutput out = outbox.begin('v');
            out.writeInt(PROTOCOL_MAJOR << 16);
            out.writeInt(extensions.size());
            extensions.forEach(outbox::writeString);
            outbox.end();
            extensions.forEach(parameters::remove);
        }
        return parameters;
    }

    /// Reads `-c name=value` and `--name=value`, as PGOPTIONS has them.
    private static Map<String, String> parseOptions(String options) {
        Map<String, String> settings = new LinkedHashMap<>();
        Matcher option = OPTION.matcher(options.strip());
        while (option.regionStart() < option.regionEnd()) {
            if (!option.lookingAt()) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid options: %s", options)
                        .hint("Give each as -c name=value.");
            }
            settings.put(option.group(1).replace('-', '_'), option.group(2).replaceAll("\\\\(.)", "$1"));
            option.region(option.end(), option.regionEnd());
        }
        return settings;
    }

    private void authenticate(String user) {
        Optional<byte[]> binding = encryption.certificate().flatMap(ScramExchange::bindingOf);
        List<String> mechanisms = ScramExchange.mechanisms(binding);
        send(SASL, String.join("\0", mechanisms) + "\0\0");
        MessageReader in = new MessageReader(ask());
        String mechanism = in.readString();
        if (!mechanisms.contains(mechanism)) {
            throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "client selected an invalid SASL authentication mechanism");
        }
        byte[] first = requireNonNullElse(in.readValue(), new byte[0]);
        ScramExchange exchange =
                new ScramExchange(passwords.verifier(user), mechanism, binding, new String(first, UTF_8));
        send(SASL_CONTINUE, exchange.challenge());
        Optional<String> signature = exchange.verify(new String(ask().body(), UTF_8));
        passwords.conclude(user, inbox.client().getHostAddress(), signature.isPresent());
        send(SASL_FINAL, signature.orElseThrow());
        send(AUTHENTICATED, "");
    }

    private void send(int step, String data) {
        ByteOutput out = outbox.begin('R');
        out.writeInt(step);
        out.write(data);
        outbox.end();
    }

    private Frame ask() {
        outbox.flush();
        Frame frame = take();
        if (frame.type() != 'p') {
            throw SqlError.of(
                    SqlState.PROTOCOL_VIOLATION, "expected SASL response, got message type %d", (int) frame.type());
        }
        return frame;
    }

    private Frame take() {
        checkTime();
        return inbox.take(this::checkTime);
    }

    private void checkTime() {
        if (elapsed.elapsed().compareTo(TIMEOUT) > 0) {
            throw SqlError.of(SqlState.QUERY_CANCELED, "canceling authentication due to timeout");
        }
    }
}
