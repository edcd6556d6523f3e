package dev.mart.server.sql;

import com.google.common.base.Ascii;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.AccessChange;
import dev.mart.common.catalog.Role;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.auth.ScramVerifier;
import dev.mart.server.sql.query.Binding;
import dev.mart.server.sql.syntax.AccessStatement;
import dev.mart.server.sql.syntax.Name;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Binds the statements that make, alter and drop roles, and grant one to another.
final class RoleBinder {
    private final Access access;
    private final SessionContext session;
    private final List<AccessChange> changes = new ArrayList<>();
    private final List<SqlError> notices = new ArrayList<>();

    RoleBinder(Binding binding) {
        access = binding.catalog().access();
        session = binding.readSession();
    }

    static String nameOf(AccessStatement.RoleName role, SessionContext session) {
        return switch (role.kind()) {
            case NAMED -> role.name();
            case CURRENT -> session.role();
            case SESSION -> session.user();
        };
    }

    Command create(AccessStatement.CreateRole create) {
        String name = create.name().text();
        changes.add(new AccessChange.CreateRole(UUID.randomUUID(), name));
        changes.add(new AccessChange.SetAttribute(name, Role.Attribute.LOGIN, create.login()));
        addOptions(name, create.options());
        return command("CREATE ROLE");
    }

    Command alter(AccessStatement.AlterRole alter) {
        addOptions(access.requireRole(nameOf(alter.role(), session)).name(), alter.options());
        return command("ALTER ROLE");
    }

    Command drop(AccessStatement.DropRoles drop) {
        for (String name : new LinkedHashSet<>(Name.texts(drop.names()))) {
            if (name.equals(session.role()) || name.equals(session.user())) {
                throw SqlError.of(
                        SqlState.OBJECT_IN_USE,
                        "%s user cannot be dropped",
                        name.equals(session.role()) ? "current" : "session");
            }
            if (drop.ifExists() && access.role(name).isEmpty()) {
                notices.add(SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "role \"%s\" does not exist, skipping", name));
            } else {
                changes.add(new AccessChange.DropRole(name));
            }
        }
        return command("DROP ROLE");
    }

    Command grant(AccessStatement.GrantRoles grant) {
        for (String group : Name.texts(grant.groups())) {
            for (AccessStatement.RoleName written : grant.members()) {
                String member = nameOf(written, session);
                if (access.requireRole(member).memberOf().contains(group) == grant.granted()) {
                    notices.add(
                            grant.granted()
                                    ? SqlError.of(
                                            SqlState.SUCCESSFUL_COMPLETION,
                                            "role \"%s\" is already a member of role \"%s\"",
                                            member,
                                            group)
                                    : SqlError.of(
                                            SqlState.WARNING,
                                            "role \"%s\" is not a member of role \"%s\"",
                                            member,
                                            group));
                }
                changes.add(new AccessChange.SetMembership(member, group, grant.granted()));
            }
        }
        return command(grant.granted() ? "GRANT ROLE" : "REVOKE ROLE");
    }

    private void addOptions(String role, List<Command.Option> options) {
        if (options.stream().map(Command.Option::name).distinct().count() < options.size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options");
        }
        for (Command.Option option : options) {
            List<String> values = option.values();
            switch (option.name()) {
                case "password" ->
                    changes.add(new AccessChange.SetPassword(
                            role, values.isEmpty() ? null : verifierOf(values.getFirst())));
                case "connection limit" ->
                    changes.add(new AccessChange.SetConnectionLimit(role, Integer.parseInt(values.getFirst())));
                case "in role" ->
                    values.forEach(group -> changes.add(new AccessChange.SetMembership(role, group, true)));
                case "role" ->
                    values.forEach(member -> changes.add(new AccessChange.SetMembership(member, role, true)));
                default ->
                    changes.add(new AccessChange.SetAttribute(
                            role, Role.Attribute.valueOf(Ascii.toUpperCase(option.name())), values.contains("on")));
            }
        }
    }

    private @Nullable String verifierOf(String password) {
        if (password.isEmpty()) {
            notices.add(SqlError.of(
                    SqlState.SUCCESSFUL_COMPLETION, "empty string is not a valid password, clearing password"));
            return null;
        }
        return ScramVerifier.ofWritten(password).encode();
    }

    private Command command(String tag) {
        return new Command.ChangeAccess(tag, changes, notices);
    }
}
