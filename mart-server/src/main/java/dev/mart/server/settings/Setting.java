package dev.mart.server.settings;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Something that SET and SHOW can name. [Settings] declares them all.
public final class Setting<T> {
    /// How long a value lasts, and so what may give one.
    public enum Scope {
        /// A fact about the server, which nothing changes.
        FIXED,
        /// Lasts until the transaction ends.
        TRANSACTION,
        /// Given by ALTER SYSTEM alone.
        CLUSTER,
        /// Given by ALTER SYSTEM, at connection or by SET.
        SESSION
    }

    /// A checked value, with the text that SHOW gives for it. Parsing that text gives the same value.
    public record Parsed<T>(T value, String text) {}

    /// Reads the text of a value, or refuses it.
    interface Syntax<T> {
        Parsed<T> parse(String setting, String text);

        /// The text that the values after `SET setting TO` stand for.
        default String join(String setting, List<String> values) {
            if (values.size() > 1) {
                throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "SET %s takes only one argument", setting);
            }
            return values.getFirst();
        }
    }

    private final String name;
    private final Scope scope;
    private final Syntax<T> syntax;
    private final Parsed<T> builtIn;
    private final String description;

    Setting(String name, Scope scope, Syntax<T> syntax, String builtIn, String description) {
        this.name = name;
        this.scope = scope;
        this.syntax = syntax;
        this.builtIn = syntax.parse(name, builtIn);
        this.description = description;
    }

    public String name() {
        return name;
    }

    public Scope scope() {
        return scope;
    }

    public String description() {
        return description;
    }

    /// The value when none was given.
    public Parsed<T> builtIn() {
        return builtIn;
    }

    /// What ALTER SYSTEM and ALTER ROLE keep for `SET setting TO values`; null if there are no values.
    public @Nullable String textToStore(List<String> values) {
        requireStorable();
        return values.isEmpty() ? null : parse(values).text();
    }

    /// Whether ALTER SYSTEM can set it. A role that every session took on would lock out all who are not its members.
    public boolean isStorable() {
        return scope == Scope.CLUSTER || (scope == Scope.SESSION && !equals(Settings.ROLE));
    }

    void requireStorable() {
        if (!isStorable()) {
            throw cannotChange();
        }
    }

    Parsed<T> parse(String text) {
        if (scope == Scope.FIXED) {
            throw cannotChange();
        }
        return syntax.parse(name, text);
    }

    Parsed<T> parse(List<String> values) {
        return parse(syntax.join(name, values));
    }

    /// Fails unless a session can have a value of its own.
    public void requireChangeable() {
        if (scope == Scope.FIXED || scope == Scope.CLUSTER) {
            throw cannotChange();
        }
    }

    private SqlError cannotChange() {
        return SqlError.of(SqlState.CANT_CHANGE_RUNTIME_PARAM, "parameter \"%s\" cannot be changed", name);
    }
}
