package dev.mart.server.system;

import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.CatalogFunctions;
import dev.mart.engine.function.Coercions;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Writes functions of the catalog as expressions that carry the part of it that they read.
final class Lookups {
    private Lookups() {}

    static Expression constant(@Nullable Object value, TypeKind kind) {
        return new Expression.Constant(SystemTable.valueOf(value, kind), SqlType.of(kind));
    }

    static Expression cast(Expression value, TypeKind kind) {
        return Coercions.cast(value, SqlType.of(kind), true, ZoneOffset.UTC);
    }

    /// What `reader` gives for the entry whose OID is `oid`; NULL if there is none.
    static <E extends Entry> Expression byOid(
            Expression oid, Collection<E> entries, TypeKind kind, Function<E, @Nullable Object> reader) {
        Map<String, String> values = new HashMap<>();
        for (E entry : entries) {
            values.compute(Long.toString(entry.oid()), (_, _) -> Objects.toString(reader.apply(entry), null));
        }
        return lookUp(cast(oid, TypeKind.OID), values, null, kind);
    }

    /// The value for the text of `key`, or else `otherwise`, in which `%s` stands for the key.
    static Expression lookUp(Expression key, Map<String, String> values, @Nullable String otherwise, TypeKind kind) {
        return cast(
                new Expression.Call(
                        CatalogFunctions.LOOK_UP,
                        List.of(
                                cast(key, TypeKind.TEXT),
                                CatalogFunctions.dictionary(values),
                                constant(otherwise, TypeKind.TEXT)),
                        SqlType.TEXT),
                kind);
    }
}
