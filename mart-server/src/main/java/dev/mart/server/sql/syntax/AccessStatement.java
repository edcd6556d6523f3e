package dev.mart.server.sql.syntax;

import dev.mart.server.sql.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement about roles, owners or grants. `granted` tells GRANT from REVOKE.
public sealed interface AccessStatement {
    /// A role as it was written: by `name`, or by one of SQL's words for a role of the session.
    record RoleName(Kind kind, String name) {
        public enum Kind {
            NAMED,
            CURRENT,
            SESSION
        }
    }

    /// The options are named `superuser`, `login` and `inherit` (`on` or `off`), `password` (no value for NULL),
    /// `connection limit`, `in role` and `role`.
    record CreateRole(Name name, boolean login, List<Command.Option> options) implements AccessStatement {}

    record AlterRole(RoleName role, List<Command.Option> options) implements AccessStatement {}

    /// ALTER ROLE SET, or RESET if the setting has no values. A null setting stands for RESET ALL.
    record SetDefault(RoleName role, Command.@Nullable Option setting) implements AccessStatement {}

    record DropRoles(List<Name> names, boolean ifExists) implements AccessStatement {}

    record GrantRoles(boolean granted, List<Name> groups, List<RoleName> members) implements AccessStatement {}

    /// No `privileges` stand for ALL.
    record GrantPrivileges(
            boolean granted, List<Name> privileges, Target target, List<DottedName> names, List<RoleName> grantees)
            implements AccessStatement {}

    record SetOwner(Target target, DottedName name, boolean ifExists, RoleName owner) implements AccessStatement {}

    record ReassignOwned(List<RoleName> owners, RoleName heir) implements AccessStatement {}

    /// What a statement's names stand for. As in PostgreSQL, a view may be called a table.
    enum Target {
        TABLE,
        VIEW,
        SCHEMA,
        TABLES_IN_SCHEMA
    }
}
