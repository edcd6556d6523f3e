package dev.mart.server.system;

import static dev.mart.common.type.TypeKind.OID;
import static dev.mart.common.type.TypeKind.REGCLASS;
import static dev.mart.common.type.TypeKind.REGNAMESPACE;
import static dev.mart.common.type.TypeKind.REGROLE;
import static dev.mart.common.type.TypeKind.TEXT;

import com.google.common.collect.Sets;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.Rights;
import dev.mart.common.catalog.Role;
import dev.mart.common.catalog.Securable;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.ConstantFolder;
import dev.mart.engine.function.CatalogFunctions;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// `has_table_privilege` and its kin. Each takes perhaps a user, then an object and a list of privileges.
final class PrivilegeFunctions {
    private static final String GRANTABLE = " WITH GRANT OPTION";

    /// Gives, as text, the privileges that `rights` hold on the object.
    private interface Holdings {
        Expression of(Directory directory, Rights rights, Expression object);
    }

    private PrivilegeFunctions() {}

    static void define(SystemFunctions functions) {
        String ofTables = list(Privilege.ON_RELATIONS, true) + ",RULE";
        define(
                functions,
                "has_table_privilege has_any_column_privilege",
                REGCLASS,
                ofTables,
                (directory, rights, table) -> Lookups.byOid(
                        table,
                        directory.relations(),
                        TEXT,
                        relation ->
                                relation.source() == null ? "SELECT" : held(rights, Securable.of(relation.source()))));
        for (TypeKind kind : List.of(TEXT, OID)) {
            define(
                    functions,
                    "has_schema_privilege",
                    kind,
                    list(Privilege.ON_SCHEMAS, true),
                    (directory, rights, schema) -> Lookups.byOid(
                            oidOf(directory, schema, REGNAMESPACE),
                            directory.schemas(),
                            TEXT,
                            entry -> SystemTables.SCHEMAS.contains(entry.name())
                                    ? "USAGE"
                                    : held(rights, Securable.schema(entry.name()))));
            define(
                    functions,
                    "has_database_privilege",
                    kind,
                    "CREATE,CONNECT,TEMPORARY,TEMP",
                    (_, rights, database) -> SystemFunctions.ofDatabase(
                            database, "CONNECT,TEMPORARY,TEMP" + (rights.isSuperuser() ? ",CREATE" : ""), TEXT));
            define(
                    functions,
                    "pg_has_role",
                    kind,
                    "MEMBER,USAGE",
                    (directory, rights, role) -> Lookups.byOid(
                            oidOf(directory, role, REGROLE),
                            directory.roles(),
                            TEXT,
                            entry -> rights.actsAs(entry.name())
                                    ? "MEMBER,USAGE"
                                    : rights.mayBecome(entry.name()) ? "MEMBER" : ""));
        }
    }

    private static void define(
            SystemFunctions functions, String names, TypeKind object, String known, Holdings holdings) {
        SystemFunctions.Body body = (directory, arguments) -> {
            Rights rights = arguments.size() == 2 ? directory.rights() : rightsOf(directory, arguments.getFirst());
            Expression held = holdings.of(directory, rights, arguments.get(arguments.size() - 2));
            return new Expression.Call(
                    CatalogFunctions.HOLDS_ANY,
                    List.of(held, arguments.getLast(), Lookups.constant(known, TEXT)),
                    SqlType.BOOLEAN);
        };
        functions.define(names, List.of(object, TEXT), body);
        functions.define(names, List.of(TEXT, object, TEXT), body);
    }

    private static Rights rightsOf(Directory directory, Expression user) {
        if (!(ConstantFolder.fold(user, List.of())
                instanceof Expression.Constant(Value.Text(String name), SqlType _))) {
            throw SqlError.unsupported("asking for the privileges of a user that is not a constant");
        }
        Access access = directory.catalog().access();
        return access.rightsOf(
                name.equals(Role.PUBLIC) ? name : access.requireRole(name).name());
    }

    /// These names are taken as they are, not as SQL would read them.
    private static Expression oidOf(Directory directory, Expression object, TypeKind kind) {
        return object.type().kind() == OID
                ? object
                : References.find(
                        directory, new Expression.Call("quote_ident", List.of(object), SqlType.TEXT), kind, true);
    }

    private static String held(Rights rights, Securable object) {
        return list(Sets.filter(object.privileges(), privilege -> rights.has(privilege, object)), rights.owns(object));
    }

    private static String list(Set<Privilege> privileges, boolean grantable) {
        return privileges.stream()
                .map(privilege -> grantable ? privilege + "," + privilege + GRANTABLE : privilege.name())
                .collect(Collectors.joining(","));
    }
}
