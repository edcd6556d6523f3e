package dev.mart.server.sql.syntax;

import java.util.List;

/// An identifier: in lower case, unless it was quoted.
public record Name(String text, int position) {
    public static List<String> texts(List<Name> names) {
        return names.stream().map(Name::text).toList();
    }
}
