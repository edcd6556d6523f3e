package dev.mart.server.sql.query;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.system.ColumnOrigin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The names by which the columns of a FROM clause's row are known.
///
/// @param ranges what a qualified name can refer to
/// @param fields what `*` gives, and what a bare name can refer to
record Namespace(List<Range> ranges, List<Field> fields) {
    static final Namespace EMPTY = new Namespace(List.of(), List.of());

    /// `source` is the column behind it, if the statement itself names that column's table.
    record Field(
            String name, int index, SqlType type, @Nullable SourceColumn source) {
        Field(String name, int index, SqlType type) {
            this(name, index, type, null);
        }

        Field shifted(int offset) {
            return new Field(name, index + offset, type, source);
        }

        Field renamed(String alias) {
            return new Field(alias, index, type, source);
        }

        ColumnRef reference() {
            return new ColumnRef(index, type);
        }
    }

    /// A named item of FROM. `relation` is the table or view behind it, and `primaryKey` has places in `fields`.
    record Range(
            String name,
            @Nullable QualifiedName relation,
            boolean aliased,
            List<Field> fields,
            List<Integer> primaryKey) {
        Range(String name, List<Field> fields) {
            this(name, null, true, fields, List.of());
        }

        boolean isCalled(DottedName table) {
            Optional<String> schema = SearchPath.schemaOf(table);
            return name.equals(table.last())
                    && (schema.isEmpty()
                            || (!aliased
                                    && relation != null
                                    && relation.schema().equals(schema.get())));
        }

        /// Tables of one name can stand together if their schemas tell them apart.
        boolean clashesWith(Range other) {
            return name.equals(other.name) && (aliased || other.aliased || Objects.equals(relation, other.relation));
        }
    }

    static Namespace of(Range range) {
        return new Namespace(List.of(range), range.fields());
    }

    static List<Field> fieldsOf(List<Column> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(
                        i -> new Field(columns.get(i).name(), i, columns.get(i).type()))
                .toList();
    }

    /// The names for a row that has `offset` other columns first.
    Namespace shifted(int offset) {
        return new Namespace(
                ranges.stream()
                        .map(range -> new Range(
                                range.name(),
                                range.relation(),
                                range.aliased(),
                                shift(range.fields(), offset),
                                range.primaryKey()))
                        .toList(),
                shift(fields, offset));
    }

    Namespace with(Namespace other) {
        for (Range range : other.ranges) {
            if (ranges.stream().anyMatch(range::clashesWith)) {
                throw SqlError.of(SqlState.DUPLICATE_ALIAS, "table name \"%s\" specified more than once", range.name());
            }
        }
        return new Namespace(
                ImmutableList.copyOf(Iterables.concat(ranges, other.ranges)),
                ImmutableList.copyOf(Iterables.concat(fields, other.fields)));
    }

    Optional<Range> range(DottedName table) {
        List<Range> found =
                ranges.stream().filter(range -> range.isCalled(table)).toList();
        if (found.size() > 1) {
            throw SqlError.of(SqlState.AMBIGUOUS_ALIAS, "table reference \"%s\" is ambiguous", table.last())
                    .at(table.position());
        }
        return found.stream().findFirst();
    }

    /// Empty if the column may yet be one of a query further out.
    Optional<Field> field(DottedName column) {
        if (column.qualifier().isEmpty()) {
            return only(fields, column);
        }
        return range(new DottedName(column.qualifier(), column.position()))
                .map(range -> only(range.fields(), column)
                        .orElseThrow(() -> SqlError.of(
                                        SqlState.UNDEFINED_COLUMN,
                                        "column %s.%s does not exist",
                                        range.name(),
                                        column.last())
                                .at(column.position())));
    }

    /// The origin of each column that comes straight from a table or a view, by its index.
    Map<Integer, ColumnOrigin> origins(Catalog catalog) {
        Map<Integer, ColumnOrigin> origins = new HashMap<>();
        for (Range range : ranges) {
            QualifiedName relation = range.relation();
            for (int i = 0; relation != null && i < range.fields().size(); i++) {
                origins.put(range.fields().get(i).index(), ColumnOrigin.of(catalog, relation, i + 1));
            }
        }
        return origins;
    }

    /// The column at `index`, as messages name it.
    String describe(int index) {
        for (Range range : ranges) {
            for (Field field : range.fields()) {
                if (field.index() == index) {
                    return range.name() + "." + field.name();
                }
            }
        }
        return fields.stream()
                .filter(field -> field.index() == index)
                .map(Field::name)
                .findFirst()
                .orElse("?column?");
    }

    private static Optional<Field> only(List<Field> fields, DottedName column) {
        Field found = null;
        for (Field field : fields) {
            if (field.name().equals(column.last())) {
                if (found != null) {
                    throw SqlError.of(SqlState.AMBIGUOUS_COLUMN, "column reference \"%s\" is ambiguous", column.last())
                            .at(column.position());
                }
                found = field;
            }
        }
        return Optional.ofNullable(found);
    }

    private static List<Field> shift(List<Field> fields, int offset) {
        return fields.stream().map(field -> field.shifted(offset)).toList();
    }
}
