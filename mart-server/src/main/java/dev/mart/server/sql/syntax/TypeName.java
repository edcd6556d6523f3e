package dev.mart.server.sql.syntax;

import java.util.List;

/// A type under the name that PostgreSQL's catalog has for it, such as `int4`. `fields` are those of
/// `INTERVAL DAY TO HOUR`.
public record TypeName(String name, List<Integer> modifiers, List<String> fields, boolean array, int position) {
    public TypeName(String name, List<Integer> modifiers, int position) {
        this(name, modifiers, List.of(), false, position);
    }

    public TypeName asArray() {
        return new TypeName(name, modifiers, fields, true, position);
    }

    public TypeName element() {
        return new TypeName(name, modifiers, fields, false, position);
    }
}
