package dev.mart.common.catalog;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/// A user, if it has `LOGIN`, or a group.
///
/// @param id tells it from an earlier role of the same name
/// @param memberOf the roles that were granted to it
/// @param connectionLimit the most sessions that it may have at once, or [#UNLIMITED]
/// @param settings the values that its sessions start with
public record Role(
        UUID id,
        String name,
        Set<Attribute> attributes,
        Set<String> memberOf,
        int connectionLimit,
        Map<String, String> settings) {
    /// The first administrator, who cannot be dropped or locked out.
    public static final String ADMIN = "admin";
    /// Stands for every role in a grant.
    public static final String PUBLIC = "public";
    /// Reads every table and view, including those made later.
    public static final String READ_ALL_DATA = "pg_read_all_data";
    /// Inserts into, updates and deletes from every table.
    public static final String WRITE_ALL_DATA = "pg_write_all_data";
    /// Sees the cluster's state and everyone's statements.
    public static final String MONITOR = "pg_monitor";
    /// Cancels the statements of anyone but an administrator.
    public static final String SIGNAL_BACKEND = "pg_signal_backend";

    public static final int UNLIMITED = -1;

    public enum Attribute {
        SUPERUSER,
        INHERIT,
        LOGIN
    }

    public Role {
        attributes = Sets.immutableEnumSet(attributes);
        memberOf = ImmutableSortedSet.copyOf(memberOf);
        settings = ImmutableSortedMap.copyOf(settings);
    }

    /// A role as CREATE ROLE makes it when given no options.
    public static Role of(UUID id, String name) {
        return new Role(id, name, Set.of(Attribute.INHERIT), Set.of(), UNLIMITED, Map.of());
    }

    public boolean has(Attribute attribute) {
        return attributes.contains(attribute);
    }

    public Role with(Attribute attribute, boolean on) {
        return new Role(id, name, toggle(attributes, attribute, on), memberOf, connectionLimit, settings);
    }

    public Role withMembership(String group, boolean member) {
        return new Role(id, name, attributes, toggle(memberOf, group, member), connectionLimit, settings);
    }

    public Role withConnectionLimit(int limit) {
        return new Role(id, name, attributes, memberOf, limit, settings);
    }

    public Role withSettings(Map<String, String> values) {
        return new Role(id, name, attributes, memberOf, connectionLimit, values);
    }

    private static <T> Set<T> toggle(Set<T> set, T element, boolean present) {
        return present ? Sets.union(set, Set.of(element)) : Sets.difference(set, Set.of(element));
    }
}
