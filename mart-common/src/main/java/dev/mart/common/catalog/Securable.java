package dev.mart.common.catalog;

import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/// Something that has an owner and grants.
public sealed interface Securable {
    /// `table`, `view` or `schema`, for messages.
    String kind();

    String name();

    /// The privileges that apply to it.
    Set<Privilege> privileges();

    static Securable of(Relation relation) {
        return new OfRelation(relation.id(), relation.kind(), relation.qualifiedName());
    }

    static Securable of(TableDefinition table) {
        return new OfRelation(table.id(), "table", table.qualifiedName());
    }

    static Securable schema(String name) {
        return new OfSchema(name);
    }

    static Stream<Securable> allIn(Catalog catalog) {
        return Stream.concat(
                catalog.schemas().stream().map(Securable::schema),
                catalog.relations().stream().map(Securable::of));
    }

    record OfRelation(UUID id, String kind, QualifiedName qualifiedName) implements Securable {
        @Override
        public String name() {
            return qualifiedName.name();
        }

        @Override
        public Set<Privilege> privileges() {
            return Privilege.ON_RELATIONS;
        }
    }

    record OfSchema(String name) implements Securable {
        @Override
        public String kind() {
            return "schema";
        }

        @Override
        public Set<Privilege> privileges() {
            return Privilege.ON_SCHEMAS;
        }
    }
}
