package dev.mart.common.catalog;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/// Who owns a table, view or schema, and what each role may do with it. The owner's own privileges are among the
/// `grants`, because an owner can give them up.
public record Acl(String owner, Map<String, Set<Privilege>> grants) {
    public Acl {
        grants = ImmutableSortedMap.copyOf(
                Maps.transformValues(Maps.filterValues(grants, held -> !held.isEmpty()), Sets::immutableEnumSet));
    }

    /// That of a new object, on which `all` are the privileges that there are.
    public static Acl of(String owner, Set<Privilege> all) {
        return new Acl(owner, Map.of(owner, all));
    }

    /// What was granted to this very role.
    public Set<Privilege> grantedTo(String role) {
        return grants.getOrDefault(role, Set.of());
    }

    public Acl grant(String role, Set<Privilege> privileges) {
        return with(role, Sets.union(grantedTo(role), privileges));
    }

    public Acl revoke(String role, Set<Privilege> privileges) {
        return with(role, Sets.difference(grantedTo(role), privileges));
    }

    /// The old owner's privileges go to the new one.
    public Acl ownedBy(String role) {
        return new Acl(role, with(owner, Set.of()).grant(role, grantedTo(owner)).grants());
    }

    private Acl with(String role, Set<Privilege> privileges) {
        Map<String, Set<Privilege>> changed = new HashMap<>(grants);
        changed.put(role, privileges);
        return new Acl(owner, changed);
    }
}
