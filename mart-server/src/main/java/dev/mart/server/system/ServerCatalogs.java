package dev.mart.server.system;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.CHAR;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.NAME;
import static dev.mart.common.type.TypeKind.OID;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TEXT_ARRAY;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.server.system.SystemTables.PG_CATALOG;

import dev.mart.common.catalog.Role;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The tables of `pg_catalog` that describe the server, its roles and its sessions.
final class ServerCatalogs {
    static final int UTF8 = 6;

    private record Membership(Entry.OfRole group, Entry.OfRole member) {}

    /// A session, with the OID of its user if that still exists. What it does is hidden unless it is `watched`.
    private record Activity(
            ServerState.Backend backend, @Nullable Long userOid, boolean watched) {
        Optional<ServerState.Statement> latest() {
            return Optional.ofNullable(backend.latest());
        }

        @Nullable
        Object shown(@Nullable Object value) {
            return watched ? value : null;
        }
    }

    private ServerCatalogs() {}

    static List<SystemTable<?>> tables() {
        return List.of(databases(), tablespaces(), roles(), users(), memberships(), settings(), activity());
    }

    private static SystemTable<?> databases() {
        return SystemTable.of(PG_CATALOG, "pg_database", _ -> List.of(Directory.DATABASE))
                .constant("oid", OID, Oids.DATABASE)
                .column("datname", NAME, name -> name)
                .constant("datdba", OID, Oids.ADMIN)
                .constant("encoding", INTEGER, UTF8)
                .constant("datlocprovider", CHAR, "c")
                .constant("datistemplate", BOOLEAN, false)
                .constant("datallowconn", BOOLEAN, true)
                .constant("datconnlimit", INTEGER, -1)
                .constant("datfrozenxid datminmxid", OID, 0)
                .constant("dattablespace", OID, Oids.TABLESPACE)
                .constant("datcollate datctype", TEXT, "C")
                .nulls("daticulocale datcollversion", TEXT)
                .nulls("datacl", TEXT_ARRAY);
    }

    private static SystemTable<?> tablespaces() {
        return SystemTable.of(PG_CATALOG, "pg_tablespace", _ -> List.of("pg_default"))
                .constant("oid", OID, Oids.TABLESPACE)
                .column("spcname", NAME, name -> name)
                .constant("spcowner", OID, Oids.ADMIN)
                .nulls("spcacl spcoptions", TEXT_ARRAY);
    }

    private static SystemTable<?> roles() {
        return SystemTable.of(PG_CATALOG, "pg_roles", Directory::roles)
                .column("rolname", NAME, Entry::name)
                .column("rolsuper", BOOLEAN, entry -> entry.role().has(Role.Attribute.SUPERUSER))
                .column("rolinherit", BOOLEAN, entry -> entry.role().has(Role.Attribute.INHERIT))
                .constant("rolcreaterole rolcreatedb", BOOLEAN, false)
                .column("rolcanlogin", BOOLEAN, entry -> entry.role().has(Role.Attribute.LOGIN))
                .constant("rolreplication", BOOLEAN, false)
                .column("rolconnlimit", INTEGER, entry -> entry.role().connectionLimit())
                .constant("rolpassword", TEXT, "********")
                .nulls("rolvaliduntil", TIMESTAMPTZ)
                .constant("rolbypassrls", BOOLEAN, false)
                .column("rolconfig", TEXT_ARRAY, ServerCatalogs::configuration)
                .column("oid", OID, Entry::oid);
    }

    private static SystemTable<?> users() {
        return SystemTable.of(
                        PG_CATALOG,
                        "pg_user",
                        directory -> directory.roles().stream()
                                .filter(entry -> entry.role().has(Role.Attribute.LOGIN))
                                .toList())
                .column("usename", NAME, Entry::name)
                .column("usesysid", OID, Entry::oid)
                .constant("usecreatedb", BOOLEAN, false)
                .column("usesuper", BOOLEAN, entry -> entry.role().has(Role.Attribute.SUPERUSER))
                .constant("userepl usebypassrls", BOOLEAN, false)
                .constant("passwd", TEXT, "********")
                .nulls("valuntil", TIMESTAMPTZ)
                .column("useconfig", TEXT_ARRAY, ServerCatalogs::configuration);
    }

    private static @Nullable List<String> configuration(Entry.OfRole entry) {
        Map<String, String> settings = entry.role().settings();
        return settings.isEmpty()
                ? null
                : settings.keySet().stream()
                        .map(name -> name + "=" + settings.get(name))
                        .toList();
    }

    private static SystemTable<?> memberships() {
        return SystemTable.of(
                        PG_CATALOG,
                        "pg_auth_members",
                        directory -> directory.roles().stream()
                                .flatMap(member -> member.role().memberOf().stream()
                                        .map(group -> new Membership(directory.role(group), member)))
                                .toList())
                .column("roleid", OID, membership -> membership.group().oid())
                .column("member", OID, membership -> membership.member().oid())
                .constant("grantor", OID, Oids.ADMIN)
                .constant("admin_option", BOOLEAN, false);
    }

    private static SystemTable<?> settings() {
        return SystemTable.of(
                        PG_CATALOG,
                        "pg_settings",
                        directory -> directory.server().settings())
                .column("name", TEXT, ServerState.Setting::name)
                .column("setting", TEXT, ServerState.Setting::value)
                .nulls("unit category", TEXT)
                .column("short_desc", TEXT, ServerState.Setting::description)
                .nulls("extra_desc", TEXT)
                .column("context", TEXT, setting -> setting.changeable() ? "user" : "internal")
                .nulls("vartype source min_val max_val", TEXT)
                .nulls("enumvals", TEXT_ARRAY)
                .column("boot_val", TEXT, ServerState.Setting::builtIn)
                .nulls("reset_val sourcefile", TEXT)
                .nulls("sourceline", INTEGER)
                .constant("pending_restart", BOOLEAN, false);
    }

    private static SystemTable<?> activity() {
        return SystemTable.of(PG_CATALOG, "pg_stat_activity", ServerCatalogs::activities)
                .constant("datid", OID, Oids.DATABASE)
                .constant("datname", NAME, Directory.DATABASE)
                .column("pid", INTEGER, row -> row.backend().processId())
                .nulls("leader_pid", INTEGER)
                .column("usesysid", OID, Activity::userOid)
                .column("usename", NAME, row -> row.backend().user())
                .column("application_name", TEXT, row -> row.backend().application())
                .nulls("client_addr client_hostname", TEXT)
                .nulls("client_port", INTEGER)
                .column(
                        "backend_start",
                        TIMESTAMPTZ,
                        row -> row.shown(row.backend().start()))
                .column(
                        "xact_start",
                        TIMESTAMPTZ,
                        row -> row.shown(row.backend().transactionStart()))
                .column(
                        "query_start",
                        TIMESTAMPTZ,
                        row -> row.shown(
                                row.latest().map(ServerState.Statement::start).orElse(null)))
                .column(
                        "state_change",
                        TIMESTAMPTZ,
                        row -> row.shown(row.latest()
                                .map(last -> last.running()
                                        ? last.start()
                                        : last.start().plus(last.duration()))
                                .orElse(row.backend().start())))
                .nulls("wait_event_type wait_event", TEXT)
                .column("state", TEXT, row -> row.shown(row.backend().state()))
                .nulls("backend_xid backend_xmin", OID)
                .nulls("query_id", BIGINT)
                .column(
                        "query",
                        TEXT,
                        row -> row.watched()
                                ? row.latest().map(ServerState.Statement::sql).orElse("")
                                : "<insufficient privilege>")
                .constant("backend_type", TEXT, "client backend");
    }

    private static List<Activity> activities(Directory directory) {
        return directory.server().backends(directory.rights()).stream()
                .map(backend -> new Activity(
                        backend,
                        directory
                                .catalog()
                                .access()
                                .role(backend.user())
                                .map(role -> directory.role(role.name()).oid())
                                .orElse(null),
                        directory.rights().mayWatch(backend.user(), backend.userId())))
                .toList();
    }
}
