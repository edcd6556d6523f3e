package dev.mart.server.system;

import dev.mart.common.catalog.Acl;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Role;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.View;
import dev.mart.engine.function.QuotingFunctions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An object as the system tables list it.
sealed interface Entry {
    long oid();

    String name();

    record OfRole(long oid, Role role) implements Entry {
        @Override
        public String name() {
            return role.name();
        }
    }

    record OfSchema(long oid, String name, OfRole owner, Acl acl) implements Entry {
        boolean isTemporary() {
            return QualifiedName.isTemporary(name);
        }
    }

    /// A table, a view or the index that stands for a primary key. A system table and an index have no `source`.
    ///
    /// @param visible whether its name finds it without the schema
    record OfRelation(
            long oid,
            OfSchema schema,
            String name,
            Kind kind,
            OfRole owner,
            List<ColumnDefinition> columns,
            @Nullable Relation source,
            @Nullable Acl acl,
            boolean visible)
            implements Entry {
        enum Kind {
            TABLE("r"),
            VIEW("v"),
            INDEX("i");

            final String code;

            Kind(String code) {
                this.code = code;
            }
        }

        /// The name as SQL would have to write it.
        String sqlName() {
            return visible ? QuotingFunctions.identifier(name) : qualifiedSqlName();
        }

        String qualifiedSqlName() {
            return QuotingFunctions.identifier(schema.name()) + "." + QuotingFunctions.identifier(name);
        }

        long rows() {
            return source instanceof Table table ? table.rows() : 0;
        }

        long bytes() {
            return source instanceof Table table ? table.bytes() : 0;
        }

        boolean hasIndex() {
            return source instanceof Table table
                    && !table.definition().primaryKey().isEmpty();
        }

        @Nullable
        String viewText() {
            return source instanceof View view ? view.sql() : null;
        }

        List<Attribute> attributes() {
            return IntStream.range(0, columns.size())
                    .mapToObj(i -> new Attribute(this, i + 1, columns.get(i)))
                    .toList();
        }
    }

    /// A primary key, or a foreign key to the primary key `referenced`, whose `index` it shares.
    ///
    /// @param columns their numbers, from 1
    record OfKey(
            long oid,
            String name,
            OfRelation table,
            List<Integer> columns,
            OfRelation index,
            @Nullable OfKey referenced)
            implements Entry {
        List<String> columnNames() {
            return columns.stream()
                    .map(number -> table.columns().get(number - 1).name())
                    .toList();
        }

        /// As ALTER TABLE would add it.
        String definition() {
            return referenced == null
                    ? "PRIMARY KEY " + columnList()
                    : "FOREIGN KEY " + columnList() + " REFERENCES "
                            + referenced.table().sqlName() + referenced.columnList();
        }

        String indexDefinition(boolean qualified) {
            return "CREATE UNIQUE INDEX " + QuotingFunctions.identifier(name) + " ON "
                    + (qualified ? table.qualifiedSqlName() : table.sqlName()) + " USING btree " + columnList();
        }

        private String columnList() {
            return columnNames().stream().map(QuotingFunctions::identifier).collect(Collectors.joining(", ", "(", ")"));
        }
    }
}
