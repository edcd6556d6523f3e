package dev.mart.server.session;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.AccessChange;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.sql.Command;
import dev.mart.server.sql.ForeignKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// Runs the commands that create and drop things, with the notices of IF EXISTS, IF NOT EXISTS and CASCADE.
final class SchemaCommands {
    private final SessionSettings settings;
    private final Notices notices;
    private final CommitActions commitActions;

    SchemaCommands(SessionSettings settings, Notices notices, CommitActions commitActions) {
        this.commitActions = commitActions;
        this.settings = settings;
        this.notices = notices;
    }

    /// Returns false if IF NOT EXISTS found the name taken.
    @CanIgnoreReturnValue
    boolean createTable(Command.CreateTable create, Run run) {
        QualifiedName name = create.table().qualifiedName();
        if (create.ifNotExists() && run.catalog().relation(name).isPresent()) {
            notices.notice(
                    SqlError.of(SqlState.DUPLICATE_TABLE, "relation \"%s\" already exists, skipping", name.name()));
            return false;
        }
        run.transaction().createTable(create.table());
        commitActions.add(create);
        create.table().foreignKeys().forEach(key -> notices.notice(ForeignKeys.notice(key)));
        claim(Securable.of(create.table()), settings.role(), run);
        return true;
    }

    void createView(Command.CreateView create, Run run) {
        Securable view = Securable.of(create.view());
        run.transaction().createView(create.view(), create.replace());
        // Also for a view that keeps its owner: this fails if the name has meanwhile gone to someone else's view.
        String owner = run.catalog().relation(create.view().id()).isPresent()
                ? run.catalog().access().acl(view).owner()
                : settings.role();
        run.transaction().changeAccess(List.of(new AccessChange.SetOwner(view, owner)));
    }

    void createSchema(Command.CreateSchema create, Run run) {
        if (create.ifNotExists() && run.catalog().schemas().contains(create.name())) {
            notices.notice(
                    SqlError.of(SqlState.DUPLICATE_SCHEMA, "schema \"%s\" already exists, skipping", create.name()));
        } else {
            run.transaction().createSchema(create.name());
            claim(Securable.schema(create.name()), Objects.requireNonNullElse(create.owner(), settings.role()), run);
        }
    }

    /// `after` is the command's, with new storage if the rows are to be written anew.
    void alterTable(Command.AlterTable alter, TableDefinition after, Run run) {
        alter.notices().forEach(notices::notice);
        reportCascade(run.transaction().alter(alter.before(), after, alter.cascade()));
    }

    void skip(Command.Skip skip) {
        notices.notice(skip.notice());
    }

    void dropRelations(Command.DropRelations drop, Run run) {
        drop.notices().forEach(text -> notices.notice(SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "%s", text)));
        reportCascade(run.transaction().drop(drop.relations(), drop.cascade()));
    }

    void dropSchemas(Command.DropSchemas drop, Run run) {
        List<String> found = new ArrayList<>();
        for (String name : drop.names()) {
            if (run.catalog().schemas().contains(name)) {
                found.add(name);
            } else if (drop.ifExists()) {
                notices.notice(
                        SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "schema \"%s\" does not exist, skipping", name));
            } else {
                throw SqlError.of(SqlState.INVALID_SCHEMA_NAME, "schema \"%s\" does not exist", name);
            }
        }
        reportCascade(run.transaction().dropSchemas(found, drop.cascade()));
    }

    private static void claim(Securable created, String owner, Run run) {
        run.transaction().changeAccess(List.of(new AccessChange.Claim(created, owner)));
    }

    private void reportCascade(List<Relation> dropped) {
        List<String> lines = Lists.transform(
                dropped, relation -> "drop cascades to " + relation.kind() + " " + relation.qualifiedName());
        if (lines.size() == 1) {
            notices.notice(SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "%s", lines.getFirst()));
        } else if (!lines.isEmpty()) {
            notices.notice(
                    SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "drop cascades to %d other objects", lines.size())
                            .detail(String.join("\n", lines)));
        }
    }
}
