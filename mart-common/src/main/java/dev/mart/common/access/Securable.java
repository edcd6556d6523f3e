package dev.mart.common.access;

import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import java.util.Set;
import java.util.UUID;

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

    static Securable schema(String name) {
        return new OfSchema(name);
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
