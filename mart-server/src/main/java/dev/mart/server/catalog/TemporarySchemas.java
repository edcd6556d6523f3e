package dev.mart.server.catalog;

import com.google.common.collect.Sets;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.QualifiedName;
import java.util.Set;

/// A session's temporary tables are ordinary ones in a schema of its own, which is made with the first of them and
/// dropped with the session.
public final class TemporarySchemas {
    private TemporarySchemas() {}

    /// The catalog without any session's.
    public static Catalog dropAll(Catalog catalog) {
        return new Change.DropSchemas(
                        catalog.schemas().stream()
                                .filter(QualifiedName::isTemporary)
                                .toList(),
                        true)
                .applyTo(catalog);
    }

    /// The catalog, with the schema of `name` if that is a temporary one.
    static Catalog readyFor(Catalog catalog, QualifiedName name) {
        return QualifiedName.isTemporary(name.schema())
                ? catalog.withSchemas(Sets.union(catalog.schemas(), Set.of(name.schema())))
                : catalog;
    }
}
