package dev.mart.server.settings;

import static java.util.Objects.requireNonNullElse;

import dev.mart.server.settings.Setting.Parsed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One session's values. The first of these that has one wins: SET LOCAL, SET, what the client connected with,
/// ALTER SYSTEM, the built-in value. A transaction's changes are undone with it. Only the session's thread uses it.
public final class SessionSettings {
    private final ClusterSettings cluster;
    private final Map<Setting<?>, Parsed<?>> atConnection = new HashMap<>();
    private final Map<Setting<?>, Parsed<?>> local = new HashMap<>();
    private Map<Setting<?>, Parsed<?>> committed = Map.of();
    private Map<Setting<?>, Parsed<?>> current = Map.of();

    /// The values at a savepoint.
    public static final class Saved {
        private final Map<Setting<?>, Parsed<?>> local;
        private final Map<Setting<?>, Parsed<?>> current;

        private Saved(SessionSettings settings) {
            local = Map.copyOf(settings.local);
            current = settings.current;
        }
    }

    public SessionSettings(ClusterSettings cluster, String user, Map<String, String> given) {
        this.cluster = cluster;
        given.forEach((name, text) -> {
            Setting<?> setting = Settings.named(name);
            atConnection.put(Settings.TRANSACTION_DEFAULTS.getOrDefault(setting, setting), setting.parse(text));
        });
        atConnection.put(Settings.SESSION_AUTHORIZATION, new Parsed<>(user, user));
    }

    @SuppressWarnings("unchecked") // Each value was parsed by its own setting, or by one with the same syntax.
    public <T> T get(Setting<T> setting) {
        return (T) resolve(setting).value();
    }

    public String show(Setting<?> setting) {
        return resolve(setting).text();
    }

    /// Whether anyone gave the setting a value, even one equal to the built-in.
    public boolean isGiven(Setting<?> setting) {
        return find(setting) != null;
    }

    /// With no values, the setting goes back to what the session started with.
    public void set(Setting<?> setting, List<String> values, boolean untilTransactionEnds) {
        setting.requireChangeable();
        if (untilTransactionEnds || setting.scope() == Setting.Scope.TRANSACTION) {
            local.put(
                    setting,
                    values.isEmpty()
                            ? requireNonNullElse(findInitial(setting), setting.builtIn())
                            : setting.parse(values));
            return;
        }
        Map<Setting<?>, Parsed<?>> changed = new HashMap<>(current);
        changed.compute(setting, (_, _) -> values.isEmpty() ? null : setting.parse(values));
        current = changed;
        local.remove(setting);
    }

    public void resetAll() {
        current = Map.of();
        local.keySet().removeIf(setting -> setting.scope() != Setting.Scope.TRANSACTION);
    }

    public void beginTransaction() {
        Settings.TRANSACTION_DEFAULTS.forEach((setting, source) -> local.put(setting, resolve(source)));
    }

    public Saved save() {
        return new Saved(this);
    }

    public void restore(Saved saved) {
        current = saved.current;
        local.clear();
        local.putAll(saved.local);
    }

    public void endTransaction(boolean commit) {
        committed = commit ? current : committed;
        current = committed;
        local.clear();
    }

    private Parsed<?> resolve(Setting<?> setting) {
        return requireNonNullElse(find(setting), setting.builtIn());
    }

    private @Nullable Parsed<?> find(Setting<?> setting) {
        Parsed<?> value = local.getOrDefault(setting, current.get(setting));
        return value != null ? value : findInitial(setting);
    }

    private @Nullable Parsed<?> findInitial(Setting<?> setting) {
        Parsed<?> value = atConnection.get(setting);
        return value != null ? value : cluster.find(setting);
    }
}
