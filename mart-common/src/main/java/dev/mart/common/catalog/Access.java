package dev.mart.common.catalog;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// All roles, owners and grants as of one commit. [Rights] says what they allow.
///
/// An object that has no entry belongs to [Role#ADMIN] and is closed to others, except that everyone may look into
/// the schema `public`.
///
/// @param verifiers the SCRAM verifier of each role that has a password
public record Access(
        Map<String, Role> roles, Map<String, String> verifiers, Map<String, Acl> schemas, Map<UUID, Acl> relations) {
    /// That of a new cluster, which has the built-in roles.
    public static final Access INITIAL = new Access(
            Maps.uniqueIndex(
                    List.of(
                            Role.of(new UUID(0, 1), Role.ADMIN)
                                    .with(Role.Attribute.SUPERUSER, true)
                                    .with(Role.Attribute.LOGIN, true),
                            Role.of(new UUID(0, 2), Role.READ_ALL_DATA),
                            Role.of(new UUID(0, 3), Role.WRITE_ALL_DATA),
                            Role.of(new UUID(0, 4), Role.MONITOR),
                            Role.of(new UUID(0, 5), Role.SIGNAL_BACKEND)),
                    Role::name),
            Map.of(),
            Map.of(),
            Map.of());

    private static final Acl OF_RELATION = Acl.of(Role.ADMIN, Privilege.ON_RELATIONS);
    private static final Acl OF_SCHEMA = Acl.of(Role.ADMIN, Privilege.ON_SCHEMAS);
    private static final Acl OF_PUBLIC_SCHEMA = OF_SCHEMA.grant(Role.PUBLIC, Set.of(Privilege.USAGE));

    public Access {
        roles = ImmutableSortedMap.copyOf(roles);
        verifiers = ImmutableSortedMap.copyOf(verifiers);
        schemas = ImmutableSortedMap.copyOf(schemas);
        relations = ImmutableSortedMap.copyOf(relations);
    }

    public Optional<Role> role(String name) {
        return Optional.ofNullable(roles.get(name));
    }

    public Role requireRole(String name) {
        return role(name).orElseThrow(() -> SqlError.of(SqlState.UNDEFINED_OBJECT, "role \"%s\" does not exist", name));
    }

    public Rights rightsOf(String role) {
        return new Rights(this, role);
    }

    public Acl acl(Securable object) {
        return switch (object) {
            case Securable.OfRelation relation -> relations.getOrDefault(relation.id(), OF_RELATION);
            case Securable.OfSchema(String name) ->
                schemas.getOrDefault(name, name.equals(Catalog.PUBLIC_SCHEMA) ? OF_PUBLIC_SCHEMA : OF_SCHEMA);
        };
    }

    public Access with(Securable object, Acl acl) {
        Acl entry = acl.equals(INITIAL.acl(object)) ? null : acl;
        return switch (object) {
            case Securable.OfRelation relation ->
                new Access(roles, verifiers, schemas, put(relations, relation.id(), entry));
            case Securable.OfSchema(String name) -> new Access(roles, verifiers, put(schemas, name, entry), relations);
        };
    }

    /// Adds the role, or replaces the one that has its name.
    public Access with(Role role) {
        return new Access(put(roles, role.name(), role), verifiers, schemas, relations);
    }

    /// With a null verifier, the role has no password and cannot sign in.
    public Access withVerifier(String role, @Nullable String verifier) {
        return new Access(roles, put(verifiers, role, verifier), schemas, relations);
    }

    /// Removes a role, with its password and the memberships in it.
    public Access withoutRole(String name) {
        return new Access(
                Maps.transformValues(put(roles, name, null), role -> role.withMembership(name, false)),
                put(verifiers, name, null),
                schemas,
                relations);
    }

    /// Forgets the objects that are gone, so that a later one of the same name starts afresh.
    public Access retaining(Predicate<String> schemaExists, Predicate<UUID> relationExists) {
        return new Access(
                roles,
                verifiers,
                Maps.filterKeys(schemas, schemaExists::test),
                Maps.filterKeys(relations, relationExists::test));
    }

    /// Leaves the verifiers out.
    @Override
    public String toString() {
        return "access of " + roles.keySet();
    }

    private static <K, V> Map<K, V> put(Map<K, V> map, K key, @Nullable V value) {
        Map<K, V> changed = new HashMap<>(map);
        changed.compute(key, (_, _) -> value);
        return changed;
    }
}
