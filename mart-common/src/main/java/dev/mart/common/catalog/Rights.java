package dev.mart.common.catalog;

import com.google.common.collect.Iterables;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/// What one role may do, by PostgreSQL's rules. Every permission check of SQL and of HTTP ends here.
public final class Rights {
    private final Access access;
    private final String role;
    private final boolean superuser;

    /// A role that does not exist has only what was granted to PUBLIC.
    Rights(Access access, String role) {
        this.access = access;
        this.role = role;
        superuser = access.role(role)
                .filter(found -> found.has(Role.Attribute.SUPERUSER))
                .isPresent();
    }

    public String role() {
        return role;
    }

    /// Whether the role is an administrator, who may do anything. That is never inherited.
    public boolean isSuperuser() {
        return superuser;
    }

    /// Whether `group` was granted to the role, directly or through others.
    public boolean belongsTo(String group) {
        return Iterables.contains(groups(_ -> true), group);
    }

    /// Whether SET ROLE may name `group`.
    public boolean mayBecome(String group) {
        return superuser || belongsTo(group);
    }

    /// Whether the role has the privileges of `group` without SET ROLE.
    public boolean actsAs(String group) {
        return superuser || Iterables.contains(inherited(), group);
    }

    public boolean owns(Securable object) {
        return actsAs(access.acl(object).owner());
    }

    public boolean has(Privilege privilege, Securable object) {
        if (superuser) {
            return true;
        }
        Acl acl = access.acl(object);
        return acl.grantedTo(Role.PUBLIC).contains(privilege)
                || Iterables.any(
                        inherited(),
                        group -> acl.grantedTo(group).contains(privilege)
                                || builtIn(group).contains(privilege));
    }

    public boolean hasAny(Securable object) {
        return object.privileges().stream().anyMatch(privilege -> has(privilege, object));
    }

    /// As [#actsAs(String)], for the user who had this name and `id`: one made later under the name is someone else.
    public boolean actsAs(String user, UUID id) {
        return superuser
                || (actsAs(user)
                        && access.role(user)
                                .filter(found -> found.id().equals(id))
                                .isPresent());
    }

    /// Whether the role may read the statements that a user runs.
    public boolean mayWatch(String user, UUID id) {
        return actsAs(user, id) || actsAs(Role.MONITOR);
    }

    /// Whether the role may cancel the statements, and end the sessions, of `user`.
    public boolean maySignal(String user) {
        return superuser || (!access.rightsOf(user).isSuperuser() && (actsAs(user) || actsAs(Role.SIGNAL_BACKEND)));
    }

    public void require(Privilege privilege, Securable object) {
        if (!has(privilege, object)) {
            throw denied(object);
        }
    }

    public void requireOwner(Securable object) {
        if (!owns(object)) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "must be owner of %s %s", object.kind(), object.name());
        }
    }

    /// `action` completes "must be superuser to".
    public void requireSuperuser(String action) {
        if (!superuser) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "must be superuser to %s", action);
        }
    }

    public static SqlError denied(Securable object) {
        return SqlError.of(
                SqlState.INSUFFICIENT_PRIVILEGE, "permission denied for %s %s", object.kind(), object.name());
    }

    private Iterable<String> inherited() {
        return groups(member -> member.has(Role.Attribute.INHERIT));
    }

    /// The role itself, and those that it reaches through the memberships of roles that `pass`.
    private Iterable<String> groups(Predicate<Role> pass) {
        SuccessorsFunction<String> memberOf =
                name -> access.role(name).filter(pass).map(Role::memberOf).orElse(Set.of());
        return Traverser.forGraph(memberOf).breadthFirst(role);
    }

    private static Set<Privilege> builtIn(String group) {
        return switch (group) {
            case Role.READ_ALL_DATA -> Set.of(Privilege.SELECT, Privilege.USAGE);
            case Role.WRITE_ALL_DATA -> Set.of(Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE, Privilege.USAGE);
            default -> Set.of();
        };
    }
}
