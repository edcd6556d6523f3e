package dev.mart.common.catalog;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// One change to roles, owners or grants. It checks that the catalog allows it, but not who asks for it.
public sealed interface AccessChange {
    /// What the catalog's access becomes; or it fails, saying why the change cannot be made.
    Access applyTo(Catalog catalog);

    record CreateRole(UUID id, String name) implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            if (name.equals(Role.PUBLIC) || name.equals("none")) {
                throw reserved(name);
            }
            requireOrdinary(name, "Role names starting with \"pg_\" are reserved.");
            if (catalog.access().role(name).isPresent()) {
                throw SqlError.of(SqlState.DUPLICATE_OBJECT, "role \"%s\" already exists", name);
            }
            return catalog.access().with(Role.of(id, name));
        }
    }

    record DropRole(String name) implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            Access access = catalog.access();
            if (Access.INITIAL.role(access.requireRole(name).name()).isPresent()) {
                throw SqlError.of(
                        SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                        "cannot drop role %s because it is required by the database system",
                        name);
            }
            List<String> uses = Securable.allIn(catalog)
                    .<String>mapMulti((object, lines) -> {
                        Acl acl = access.acl(object);
                        String described = object.kind() + " "
                                + (object instanceof Securable.OfRelation relation
                                        ? relation.qualifiedName()
                                        : object.name());
                        if (acl.owner().equals(name)) {
                            lines.accept("owner of " + described);
                        } else if (acl.grants().containsKey(name)) {
                            lines.accept("privileges for " + described);
                        }
                    })
                    .limit(100)
                    .toList();
            if (!uses.isEmpty()) {
                throw SqlError.of(
                                SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                                "role \"%s\" cannot be dropped because some objects depend on it",
                                name)
                        .detail(String.join("\n", uses));
            }
            return access.withoutRole(name);
        }
    }

    record SetAttribute(String role, Role.Attribute attribute, boolean on) implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            if (!on) {
                keepAdmin(role);
            }
            return catalog.access().with(alterable(catalog, role).with(attribute, on));
        }
    }

    record SetConnectionLimit(String role, int limit) implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            if (limit < Role.UNLIMITED) {
                throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "invalid connection limit: %d", limit);
            }
            return catalog.access().with(alterable(catalog, role).withConnectionLimit(limit));
        }
    }

    /// A null verifier takes the password away.
    record SetPassword(String role, @Nullable String verifier) implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            if (verifier == null) {
                keepAdmin(role);
            }
            return catalog.access().withVerifier(alterable(catalog, role).name(), verifier);
        }

        @Override
        public String toString() {
            return "a new password for " + role;
        }
    }

    /// Gives a role's sessions a value to start with. A null value removes it, and a null setting removes all.
    record SetDefault(
            String role, @Nullable String setting, @Nullable String value) implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            Role current = alterable(catalog, role);
            Map<String, String> settings = new HashMap<>();
            if (setting != null) {
                settings.putAll(current.settings());
                settings.compute(setting, (_, _) -> value);
            }
            return catalog.access().with(current.withSettings(settings));
        }
    }

    record SetMembership(String member, String group, boolean granted) implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            Access access = catalog.access();
            Role current = access.requireRole(member);
            if (access.rightsOf(access.requireRole(group).name()).belongsTo(member) && granted) {
                throw SqlError.of(
                        SqlState.INVALID_GRANT_OPERATION, "role \"%s\" is a member of role \"%s\"", group, member);
            }
            return access.with(current.withMembership(group, granted));
        }
    }

    /// GRANT, or REVOKE unless `granted`.
    record SetPrivileges(Securable object, String role, Set<Privilege> privileges, boolean granted)
            implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            String grantee = role.equals(Role.PUBLIC)
                    ? role
                    : catalog.access().requireRole(role).name();
            Acl acl = aclOf(catalog, object);
            return catalog.access()
                    .with(object, granted ? acl.grant(grantee, privileges) : acl.revoke(grantee, privileges));
        }
    }

    record SetOwner(Securable object, String role) implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            return catalog.access()
                    .with(
                            object,
                            aclOf(catalog, object)
                                    .ownedBy(catalog.access().requireRole(role).name()));
        }
    }

    /// Follows the creation of an object, and gives it to `role` alone.
    record Claim(Securable object, String role) implements AccessChange {
        @Override
        public Access applyTo(Catalog catalog) {
            var _ = aclOf(catalog, object);
            return catalog.access()
                    .with(object, Acl.of(catalog.access().requireRole(role).name(), object.privileges()));
        }
    }

    private static Acl aclOf(Catalog catalog, Securable object) {
        boolean exists = switch (object) {
            case Securable.OfRelation relation ->
                catalog.relation(relation.id()).isPresent();
            case Securable.OfSchema(String name) -> catalog.schemas().contains(name);
        };
        if (!exists) {
            throw SqlError.of(
                    SqlState.SERIALIZATION_FAILURE,
                    "%s \"%s\" was dropped or replaced by a concurrent transaction",
                    object.kind(),
                    object.name());
        }
        return catalog.access().acl(object);
    }

    private static Role alterable(Catalog catalog, String role) {
        requireOrdinary(role, "Cannot alter reserved roles.");
        return catalog.access().requireRole(role);
    }

    private static void requireOrdinary(String role, String detail) {
        if (role.startsWith("pg_")) {
            throw reserved(role).detail(detail);
        }
    }

    private static SqlError reserved(String role) {
        return SqlError.of(SqlState.RESERVED_NAME, "role name \"%s\" is reserved", role);
    }

    private static void keepAdmin(String role) {
        if (role.equals(Role.ADMIN)) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "permission denied to alter role \"%s\"", role)
                    .detail("The first administrator must stay a superuser who can sign in.");
        }
    }
}
