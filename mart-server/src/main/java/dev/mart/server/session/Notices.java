package dev.mart.server.session;

import dev.mart.common.error.SqlError;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Settings;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Holds a session's notices and warnings, which any thread may give, until its own thread can send them.
final class Notices {
    private record Notice(Severity severity, SqlError report) {}

    private final Client client;
    private final SessionSettings settings;
    private final Queue<Notice> waiting = new ConcurrentLinkedQueue<>();

    Notices(Client client, SessionSettings settings) {
        this.client = client;
        this.settings = settings;
    }

    void notice(SqlError report) {
        waiting.add(new Notice(Severity.NOTICE, report));
    }

    void warn(SqlError report) {
        waiting.add(new Notice(Severity.WARNING, report));
    }

    void deliver() {
        for (Notice next = waiting.poll(); next != null; next = waiting.poll()) {
            Severity least = switch (settings.get(Settings.CLIENT_MIN_MESSAGES)) {
                case "error" -> Severity.ERROR;
                case "warning" -> Severity.WARNING;
                default -> Severity.NOTICE;
            };
            if (next.severity().compareTo(least) >= 0) {
                client.notice(next.severity(), next.report());
            }
        }
    }
}
