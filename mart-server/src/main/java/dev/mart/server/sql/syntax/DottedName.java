package dev.mart.server.sql.syntax;

import java.util.List;

/// Identifiers joined by dots.
public record DottedName(List<String> parts, int position) {
    public DottedName(Name name) {
        this(List.of(name.text()), name.position());
    }

    public String last() {
        return parts.getLast();
    }

    public List<String> qualifier() {
        return parts.subList(0, parts.size() - 1);
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
