package dev.mart.server.session;

import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.AccessChange;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ForeignKey;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Rights;
import dev.mart.common.catalog.Securable;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.BoundStatement;
import dev.mart.server.sql.Command;
import dev.mart.server.sql.Read;
import java.util.stream.Stream;

/// Decides whether a session may run a statement, each time that it runs. A command that has no case here is for
/// administrators only.
final class Permissions {
    private final Catalog catalog;
    private final Access access;
    private final BindingContext session;
    private final Rights rights;

    Permissions(Catalog catalog, BindingContext session) {
        this.catalog = catalog;
        this.session = session;
        access = catalog.access();
        rights = access.rightsOf(session.role());
    }

    void check(BoundStatement statement) {
        if (access.role(session.user())
                .filter(user -> user.id().equals(session.userId()))
                .isEmpty()) {
            throw SqlError.of(SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "role \"%s\" was dropped", session.user());
        }
        Command command = statement.command();
        // A session whose role was revoked must still be able to leave it.
        if (!(command instanceof Command.Set
                || command instanceof Command.Reset
                || command instanceof Command.DiscardAll)) {
            requireMayBecome(session.role());
        }
        check(command);
        // What a view reads is checked when it is used.
        if (!(command instanceof Command.CreateView)) {
            statement.reads().forEach(this::check);
        }
    }

    /// What the session may be told of a command's failure. The detail of a broken constraint quotes the row, of which
    /// an UPDATE gave only some columns.
    SqlError censor(Command command, SqlError failure) {
        return switch (command) {
            case Command.Explain explain -> censor(explain.command(), failure);
            case Command.Modify modify
            when !rights.has(Privilege.SELECT, Securable.of(modify.table())) -> failure.detail(null);
            default -> failure;
        };
    }

    private void check(Read read) {
        Rights reader = read.through() == null
                ? rights
                : access.rightsOf(access.acl(read.through()).owner());
        reader.require(Privilege.SELECT, read.relation());
    }

    /// A table that refers to itself is not in the catalog yet.
    private void check(ForeignKey key) {
        catalog.relation(key.table()).ifPresent(target -> rights.require(Privilege.REFERENCES, Securable.of(target)));
    }

    private void check(Command command) {
        switch (command) {
            case Command.Query _,
                    Command.CopyTo _,
                    Command.Nothing _,
                    Command.DiscardTemporary _,
                    Command.Begin _,
                    Command.Savepoint _,
                    Command.Release _,
                    Command.RollbackTo _,
                    Command.Reset _,
                    Command.Show _,
                    Command.Deallocate _,
                    Command.Declare _,
                    Command.Fetch _,
                    Command.CloseCursor _,
                    Command.DiscardAll _ -> {}
            case Command.Set set ->
                set.settings().stream()
                        .filter(setting -> setting.name().equals(Settings.ROLE.name()))
                        .flatMap(setting -> setting.values().stream())
                        .filter(role -> !role.equals(Settings.NO_ROLE))
                        .forEach(this::requireMayBecome);
            case Command.Explain explain -> check(explain.command());
            case Command.Insert insert -> rights.require(Privilege.INSERT, Securable.of(insert.table()));
            case Command.CopyFrom copy -> rights.require(Privilege.INSERT, Securable.of(copy.table()));
            case Command.Modify modify -> check(modify);
            case Command.Truncate truncate ->
                truncate.tables().forEach(table -> rights.require(Privilege.TRUNCATE, Securable.of(table)));
            case Command.Lock lock ->
                lock.tables().forEach(table -> requireMayLock(Securable.of(table), lock.excludesWriters()));
            case Command.AlterTable alter -> {
                rights.requireOwner(Securable.of(alter.before()));
                alter.after().foreignKeys().stream()
                        .filter(key -> !alter.before().foreignKeys().contains(key))
                        .forEach(this::check);
            }
            case Command.Rename rename -> {
                rights.requireOwner(Securable.of(rename.relation()));
                requireCreate(rename.relation().qualifiedName());
            }
            case Command.Skip _ -> {}
            case Command.CreateTable create -> {
                requireCreate(create.table().qualifiedName());
                create.table().foreignKeys().forEach(this::check);
            }
            case Command.CreateTableAs create -> check(create.create());
            case Command.CreateView create -> {
                requireCreate(create.view().qualifiedName());
                catalog.relation(create.view().id()).map(Securable::of).ifPresent(rights::requireOwner);
            }
            case Command.CreateSchema _ -> requireDatabaseOwner();
            case Command.DropRelations drop ->
                drop.relations().stream()
                        .filter(relation -> !rights.owns(
                                Securable.schema(relation.qualifiedName().schema())))
                        .map(Securable::of)
                        .forEach(rights::requireOwner);
            case Command.DropSchemas drop ->
                drop.names().stream()
                        .filter(catalog.schemas()::contains)
                        .map(Securable::schema)
                        .forEach(rights::requireOwner);
            case Command.ChangeAccess change -> change.changes().forEach(this::check);
            case Command.SetRoleDefault set -> requireSelf(set.role());
            default -> rights.requireSuperuser("run this statement");
        }
    }

    private void check(Command.Modify modify) {
        Securable table = Securable.of(modify.table());
        modify.needs().forEach(need -> rights.require(need, table));
        // A MERGE whose every action is DO NOTHING still locks the table against its writers.
        if (modify.needs().stream().allMatch(Privilege.SELECT::equals)) {
            rights.require(Privilege.UPDATE, table);
        }
    }

    private void check(AccessChange change) {
        switch (change) {
            case AccessChange.SetPassword set -> requireSelf(set.role());
            case AccessChange.SetPrivileges set -> {
                if (!rights.owns(set.object())) {
                    throw Rights.denied(set.object());
                }
            }
            case AccessChange.SetOwner set -> checkHandOver(set.object(), set.role());
            default -> rights.requireSuperuser("create, alter, drop or grant roles");
        }
    }

    /// An owner may only bring about what they could by dropping the object and making it again as `heir`.
    private void checkHandOver(Securable object, String heir) {
        rights.requireOwner(object);
        if (!rights.mayBecome(heir)) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "must be member of role \"%s\"", heir);
        }
        if (object instanceof Securable.OfRelation relation && !rights.isSuperuser()) {
            access.rightsOf(heir)
                    .require(
                            Privilege.CREATE,
                            Securable.schema(relation.qualifiedName().schema()));
        } else {
            requireDatabaseOwner();
        }
    }

    /// Only someone who could hold up the table's writers by changing it may do so with a lock.
    private void requireMayLock(Securable table, boolean excludesWriters) {
        if (excludesWriters
                ? Stream.of(Privilege.UPDATE, Privilege.DELETE, Privilege.TRUNCATE)
                        .noneMatch(privilege -> rights.has(privilege, table))
                : !rights.hasAny(table)) {
            throw Rights.denied(table);
        }
    }

    private void requireCreate(QualifiedName name) {
        if (!QualifiedName.isTemporary(name.schema())) {
            rights.require(Privilege.CREATE, Securable.schema(name.schema()));
        }
    }

    private void requireDatabaseOwner() {
        if (!rights.isSuperuser()) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "permission denied for database %s", Sessions.DATABASE);
        }
    }

    private void requireSelf(String role) {
        if (!role.equals(rights.role())) {
            rights.requireSuperuser("alter another role");
        }
    }

    private void requireMayBecome(String role) {
        if (role.equals(session.user())) {
            return;
        }
        if (access.role(role).isEmpty()) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "role \"%s\" does not exist", role);
        }
        if (!access.rightsOf(session.user()).mayBecome(role)) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "permission denied to set role \"%s\"", role);
        }
    }
}
