package dev.mart.server.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import dev.mart.common.catalog.AccessChange;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.Rights;
import dev.mart.common.catalog.Role;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.syntax.AccessStatement;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.Name;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Binds the statements about grants and owners, and passes those about roles to [RoleBinder].
final class AccessBinder {
    private final Binding binding;
    private final Catalog catalog;
    private final SessionContext session;
    private final List<AccessChange> changes = new ArrayList<>();
    private final List<SqlError> notices = new ArrayList<>();

    AccessBinder(Binding binding) {
        this.binding = binding;
        catalog = binding.catalog();
        session = binding.readSession();
    }

    Command bind(AccessStatement statement) {
        return switch (statement) {
            case AccessStatement.CreateRole create -> new RoleBinder(binding).create(create);
            case AccessStatement.AlterRole alter -> new RoleBinder(binding).alter(alter);
            case AccessStatement.DropRoles drop -> new RoleBinder(binding).drop(drop);
            case AccessStatement.GrantRoles grant -> new RoleBinder(binding).grant(grant);
            case AccessStatement.SetDefault set -> new Command.SetRoleDefault(existing(set.role()), set.setting());
            case AccessStatement.GrantPrivileges grant -> grant(grant);
            case AccessStatement.SetOwner set -> setOwner(set);
            case AccessStatement.ReassignOwned reassign -> reassign(reassign);
        };
    }

    private Command grant(AccessStatement.GrantPrivileges grant) {
        List<Securable> objects = grant.names().stream()
                .flatMap(name -> objects(grant.target(), name))
                .toList();
        List<String> grantees = grant.grantees().stream()
                .map(role -> role.name().equals(Role.PUBLIC) ? Role.PUBLIC : existing(role))
                .toList();
        Set<Privilege> privileges = privileges(grant);
        Rights rights = catalog.access().rightsOf(session.role());
        for (Securable object : objects) {
            // PostgreSQL only warns someone who may use an object but not give it away.
            if (!rights.owns(object) && rights.hasAny(object)) {
                notices.add(
                        grant.granted()
                                ? SqlError.of(
                                        SqlState.PRIVILEGE_NOT_GRANTED,
                                        "no privileges were granted for \"%s\"",
                                        object.name())
                                : SqlError.of(
                                        SqlState.PRIVILEGE_NOT_REVOKED,
                                        "no privileges could be revoked for \"%s\"",
                                        object.name()));
            } else {
                grantees.forEach(
                        role -> changes.add(new AccessChange.SetPrivileges(object, role, privileges, grant.granted())));
            }
        }
        return command(grant.granted() ? "GRANT" : "REVOKE");
    }

    private static Set<Privilege> privileges(AccessStatement.GrantPrivileges grant) {
        boolean onSchema = grant.target() == AccessStatement.Target.SCHEMA;
        Set<Privilege> all = onSchema ? Privilege.ON_SCHEMAS : Privilege.ON_RELATIONS;
        Set<Privilege> named = EnumSet.noneOf(Privilege.class);
        for (String word : Name.texts(grant.privileges())) {
            Privilege privilege = Enums.getIfPresent(Privilege.class, Ascii.toUpperCase(word))
                    .toJavaUtil()
                    .orElseThrow(() -> SqlError.of(SqlState.SYNTAX_ERROR, "unrecognized privilege type \"%s\"", word));
            if (!all.contains(privilege)) {
                throw SqlError.of(
                        SqlState.INVALID_GRANT_OPERATION,
                        "invalid privilege type %s for %s",
                        privilege,
                        onSchema ? "schema" : "table");
            }
            named.add(privilege);
        }
        return named.isEmpty() ? all : named;
    }

    private Command setOwner(AccessStatement.SetOwner set) {
        if (set.ifExists() && binding.searchPath().find(set.name()).isEmpty()) {
            notices.add(SqlError.of(
                    SqlState.SUCCESSFUL_COMPLETION,
                    "relation \"%s\" does not exist, skipping",
                    set.name().last()));
        } else {
            objects(set.target(), set.name())
                    .forEach(object -> changes.add(new AccessChange.SetOwner(object, existing(set.owner()))));
        }
        return command("ALTER " + set.target());
    }

    private Command reassign(AccessStatement.ReassignOwned reassign) {
        List<String> owners = reassign.owners().stream().map(this::existing).toList();
        String heir = existing(reassign.heir());
        Securable.allIn(catalog)
                .filter(object -> owners.contains(catalog.access().acl(object).owner()))
                .forEach(object -> changes.add(new AccessChange.SetOwner(object, heir)));
        return command("REASSIGN OWNED");
    }

    private Stream<Securable> objects(AccessStatement.Target target, DottedName name) {
        return switch (target) {
            case TABLE -> Stream.of(Securable.of(binding.searchPath().require(name)));
            case VIEW -> {
                if (!(binding.searchPath().require(name) instanceof View view)) {
                    throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "\"%s\" is not a view", name.last());
                }
                yield Stream.of(Securable.of(view));
            }
            case SCHEMA -> Stream.of(schema(name));
            case TABLES_IN_SCHEMA -> {
                Securable schema = schema(name);
                catalog.access().rightsOf(session.role()).require(Privilege.USAGE, schema);
                yield catalog.relations().stream()
                        .filter(relation -> relation.qualifiedName().schema().equals(schema.name()))
                        .map(Securable::of);
            }
        };
    }

    private Securable schema(DottedName name) {
        if (!catalog.schemas().contains(name.toString())) {
            throw SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", name);
        }
        return Securable.schema(name.toString());
    }

    private String existing(AccessStatement.RoleName role) {
        return catalog.access().requireRole(RoleBinder.nameOf(role, session)).name();
    }

    private Command command(String tag) {
        return new Command.ChangeAccess(tag, changes, notices);
    }
}
