package dev.mart.server.sql.syntax;

import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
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

    /// The same name in the session's temporary schema.
    public DottedName temporary() {
        if (!qualifier().isEmpty() && !qualifier().getLast().equals(QualifiedName.TEMPORARY)) {
            throw SqlError.of(
                            SqlState.INVALID_TABLE_DEFINITION,
                            "cannot create temporary relation in non-temporary schema")
                    .at(position);
        }
        return new DottedName(List.of(QualifiedName.TEMPORARY, last()), position);
    }
}
