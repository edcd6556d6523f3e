package dev.mart.server.system;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.INTERVAL;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TEXT_ARRAY;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.server.system.SystemTables.MART;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Rights;
import dev.mart.common.catalog.Role;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.NodeStatus;
import dev.mart.common.plan.Sort;
import dev.mart.server.catalog.Marks;
import dev.mart.server.placement.NodeInfo;
import dev.mart.server.placement.TableInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The views of the cluster. A role sees its own queries and tables; the rest takes `pg_monitor`.
final class MartSchema {
    /// A worker that owns a fragment. The `preferred` one reads it while it is well.
    private record Copy(int fragment, UUID worker, @Nullable NodeInfo node, boolean preferred) {}

    private record DimensionCopy(TableInfo table, String address) {}

    private record Load(QualifiedName table, String label, Instant time) {}

    private MartSchema() {}

    static List<SystemTable<?>> tables() {
        return List.of(
                nodes(),
                tableList(),
                fragments(),
                dimensionCopies(),
                loads(),
                queries(),
                ImportViews.imports(),
                ImportViews.runs());
    }

    private static SystemTable<?> nodes() {
        return SystemTable.of(MART, "nodes", directory -> monitored(directory).nodes())
                .column("id", TEXT, NodeInfo::id)
                .column("address", TEXT, NodeInfo::address)
                .column("state", TEXT, node -> Ascii.toLowerCase(node.state().name()))
                .column("live", BOOLEAN, NodeInfo::live)
                .column("fragments", INTEGER, NodeInfo::fragments)
                .column("target_fragments", INTEGER, NodeInfo::targetFragments)
                .column("stored_bytes", BIGINT, counter(NodeStatus::storedBytes))
                .column("free_disk_bytes", BIGINT, counter(NodeStatus::freeDiskBytes))
                .column("query_memory_bytes", BIGINT, counter(NodeStatus::queryMemoryBytes))
                .column("running_queries", INTEGER, counter(NodeStatus::runningQueries))
                .column("problem", TEXT, NodeInfo::problem);
    }

    private static Function<NodeInfo, @Nullable Object> counter(ToLongFunction<NodeStatus> reader) {
        return node -> node.status() == null ? null : reader.applyAsLong(node.status());
    }

    private static SystemTable<?> tableList() {
        return SystemTable.of(MART, "tables", MartSchema::visibleTables)
                .column("table_schema", TEXT, table -> table.qualifiedName().schema())
                .column("table_name", TEXT, table -> table.qualifiedName().name())
                .column("dimension", BOOLEAN, table -> table.definition().dimension())
                .column(
                        "fragment_by",
                        TEXT_ARRAY,
                        table -> names(table.definition(), table.definition().fragmentBy()))
                .column("sort_by", TEXT_ARRAY, table -> sortColumns(table.definition()))
                .column("row_count", BIGINT, Table::rows)
                .column("bytes", BIGINT, Table::bytes)
                .column("parts", INTEGER, table -> table.parts().size());
    }

    private static List<Table> visibleTables(Directory directory) {
        Rights rights = directory.rights();
        return directory.catalog().tables().stream()
                .filter(table -> rights.actsAs(Role.MONITOR) || rights.hasAny(Securable.of(table)))
                .toList();
    }

    private static SystemTable<?> loads() {
        return SystemTable.of(
                        MART,
                        "loads",
                        directory -> visibleTables(directory).stream()
                                .flatMap(MartSchema::loadsOf)
                                .toList())
                .column("table_schema", TEXT, load -> load.table().schema())
                .column("table_name", TEXT, load -> load.table().name())
                .column("label", TEXT, Load::label)
                .column("loaded", TIMESTAMPTZ, Load::time);
    }

    private static Stream<Load> loadsOf(Table table) {
        return Marks.labels(table).entrySet().stream()
                .map(load -> new Load(table.qualifiedName(), load.getKey(), load.getValue()));
    }

    static List<String> names(TableDefinition table, List<Integer> ordinals) {
        return ordinals.stream()
                .map(ordinal -> table.columns().get(ordinal).name())
                .toList();
    }

    static List<String> sortColumns(TableDefinition table) {
        return names(table, Lists.transform(table.sortBy(), Sort.Key::column));
    }

    private static SystemTable<?> fragments() {
        return SystemTable.of(MART, "fragments", MartSchema::copies)
                .column("fragment", INTEGER, Copy::fragment)
                .column("node_id", TEXT, Copy::worker)
                .column(
                        "address",
                        TEXT,
                        copy -> copy.node() == null ? null : copy.node().address())
                .column("preferred", BOOLEAN, Copy::preferred);
    }

    private static List<Copy> copies(Directory directory) {
        Placement placement = monitored(directory).placement();
        Map<UUID, NodeInfo> nodes = Maps.uniqueIndex(directory.server().nodes(), NodeInfo::id);
        return IntStream.range(0, placement.fragments())
                .boxed()
                .flatMap(fragment -> placement.owners(fragment).stream()
                        .map(worker -> new Copy(
                                fragment,
                                worker,
                                nodes.get(worker),
                                worker.equals(placement.owners(fragment).getFirst()))))
                .toList();
    }

    private static SystemTable<?> dimensionCopies() {
        return SystemTable.of(
                        MART,
                        "dimension_copies",
                        directory -> monitored(directory).tables().stream()
                                .flatMap(table ->
                                        table.holders().stream().map(address -> new DimensionCopy(table, address)))
                                .toList())
                .column("table_schema", TEXT, copy -> copy.table().schema())
                .column("table_name", TEXT, copy -> copy.table().name())
                .column("version", TEXT, copy -> copy.table().version())
                .column("address", TEXT, DimensionCopy::address);
    }

    private static SystemTable<?> queries() {
        return SystemTable.of(MART, "queries", directory -> directory.server().statements(directory.rights()))
                .column("id", BIGINT, ServerState.Statement::id)
                .column("pid", INTEGER, ServerState.Statement::processId)
                .column("user_name", TEXT, ServerState.Statement::user)
                .column("application_name", TEXT, ServerState.Statement::application)
                .column(
                        "state",
                        TEXT,
                        statement ->
                                statement.running() ? "running" : statement.error() == null ? "finished" : "failed")
                .column("started", TIMESTAMPTZ, ServerState.Statement::start)
                .column("duration", INTERVAL, ServerState.Statement::duration)
                .column("tag", TEXT, ServerState.Statement::tag)
                .column(
                        "sqlstate",
                        TEXT,
                        statement -> statement.error() == null
                                ? null
                                : statement.error().state().code())
                .column(
                        "error",
                        TEXT,
                        statement -> statement.error() == null
                                ? null
                                : statement.error().getMessage())
                .column("query", TEXT, ServerState.Statement::sql);
    }

    private static ServerState monitored(Directory directory) {
        if (!directory.rights().actsAs(Role.MONITOR)) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "permission denied to see the cluster's state")
                    .hint("It takes a superuser, or a member of " + Role.MONITOR + ".");
        }
        return directory.server();
    }
}
