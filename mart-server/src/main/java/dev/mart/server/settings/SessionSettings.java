package dev.mart.server.settings;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Role;
import dev.mart.server.settings.Setting.Parsed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One session's values. The first of these that has one wins: SET LOCAL, SET, what the client connected with,
/// ALTER ROLE, ALTER SYSTEM, the built-in value. A transaction's changes are undone with it. Only the session's
/// thread uses it.
public final class SessionSettings {
    private final ClusterSettings cluster;
    private final Supplier<Access> access;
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

    public SessionSettings(ClusterSettings cluster, Supplier<Access> access, Role user, Map<String, String> given) {
        this.access = access;
        this.cluster = cluster;
        user.settings().forEach(this::startWith);
        given.forEach(this::startWith);
        atConnection.put(Settings.SESSION_AUTHORIZATION, new Parsed<>(user.name(), user.name()));
    }

    private void startWith(String name, String text) {
        Setting<?> setting = Settings.named(name);
        setting.requireChangeable();
        atConnection.put(Settings.TRANSACTION_DEFAULTS.getOrDefault(setting, setting), setting.parse(text));
    }

    /// The role whose rights count: the user, unless SET ROLE has named another.
    public String role() {
        String role = get(Settings.ROLE);
        return role.equals(Settings.NO_ROLE) ? get(Settings.SESSION_AUTHORIZATION) : role;
    }

    @SuppressWarnings("unchecked") // Each value was parsed by its own setting, or by one with the same syntax.
    public <T> T get(Setting<T> setting) {
        return (T) resolve(setting).value();
    }

    public String show(Setting<?> setting) {
        if (setting.equals(Settings.IS_SUPERUSER)) {
            return access.get().rightsOf(role()).isSuperuser() ? "on" : "off";
        }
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

    /// As in PostgreSQL, the role stays.
    public void resetAll() {
        current = Map.copyOf(Maps.filterKeys(current, Settings.ROLE::equals));
        local.keySet()
                .removeIf(setting -> setting.scope() != Setting.Scope.TRANSACTION && !setting.equals(Settings.ROLE));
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
