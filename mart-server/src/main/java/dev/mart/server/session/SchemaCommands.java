package dev.mart.server.session;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.sql.Command;
import java.util.ArrayList;
import java.util.List;

/// Runs the commands that create and drop things, with the notices of IF EXISTS, IF NOT EXISTS and CASCADE.
final class SchemaCommands {
    private final Notices notices;

    SchemaCommands(Notices notices) {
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
        return true;
    }

    void drop(Command.DropTables drop, Run run) {
        List<Relation> found = new ArrayList<>();
        for (String name : drop.names()) {
            run.catalog()
                    .relation(QualifiedName.inPublic(name))
                    .ifPresentOrElse(
                            found::add, () -> missing(SqlState.UNDEFINED_TABLE, "table", name, drop.ifExists()));
        }
        reportCascade(run.transaction().drop(found, false));
    }

    private void missing(SqlState state, String kind, String name, boolean ifExists) {
        if (!ifExists) {
            throw SqlError.of(state, "%s \"%s\" does not exist", kind, name);
        }
        notices.notice(SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "%s \"%s\" does not exist, skipping", kind, name));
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
