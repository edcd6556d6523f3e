package dev.mart.server.settings;

import dev.mart.server.settings.Setting.Parsed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The values that ALTER SYSTEM gave. They apply at once to each session that has not given its own.
public final class ClusterSettings {
    private record Values(Map<String, String> stored, Map<Setting<?>, Parsed<?>> parsed) {}

    private final Supplier<Map<String, String>> read;
    private final BiConsumer<String, @Nullable String> write;
    private volatile Values latest = new Values(Map.of(), Map.of());

    /// `read` gives the stored texts by name, and `write` stores one or, given null, removes it.
    public ClusterSettings(Supplier<Map<String, String>> read, BiConsumer<String, @Nullable String> write) {
        this.read = read;
        this.write = write;
    }

    /// Gives the setting the value that `SET setting TO values` would; with no values, takes its value away.
    public void set(Setting<?> setting, List<String> values) {
        write.accept(setting.name(), setting.textToStore(values));
    }

    /// As [#set], with the value written as SHOW gives it.
    public void setText(Setting<?> setting, @Nullable String text) {
        setting.requireStorable();
        write.accept(setting.name(), text == null ? null : setting.parse(text).text());
    }

    public void resetAll() {
        List.copyOf(read.get().keySet()).forEach(name -> write.accept(name, null));
    }

    @SuppressWarnings("unchecked") // Each value was parsed by its own setting.
    public <T> T get(Setting<T> setting) {
        return (T) Objects.requireNonNullElse(find(setting), setting.builtIn()).value();
    }

    public @Nullable Parsed<?> find(Setting<?> setting) {
        Map<String, String> stored = read.get();
        Values values = latest;
        if (!values.stored().equals(stored)) {
            values = new Values(stored, parse(stored));
            latest = values;
        }
        return values.parsed().get(setting);
    }

    /// Passes over names that only another version of Mart knows.
    private static Map<Setting<?>, Parsed<?>> parse(Map<String, String> stored) {
        Map<Setting<?>, Parsed<?>> parsed = new HashMap<>();
        for (Setting<?> setting : Settings.all()) {
            String text = stored.get(setting.name());
            if (text != null) {
                parsed.put(setting, setting.parse(text));
            }
        }
        return parsed;
    }
}
