package dev.mart.server.sql.query;

import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.syntax.From;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows of the table that a statement changes, with their ids, joined to whatever else the statement reads.
public final class TargetRows {
    private final Environment environment;
    private final TableDefinition table;
    private final FromBinder.Source rows;

    /// Where the table's columns begin among those of `rows`.
    private final int offset;

    /// The names of all that is not the table.
    private final Namespace others;

    private TargetRows(
            Environment environment, TableDefinition table, FromBinder.Source rows, int offset, Namespace others) {
        this.environment = environment;
        this.table = table;
        this.rows = rows;
        this.offset = offset;
        this.others = others;
    }

    /// The table alone, as the statement that `queries` binds for names it.
    public static TargetRows of(QueryBinder queries, TableDefinition table, @Nullable Name alias) {
        Scan scan = Steps.scan(table);
        Namespace names = Namespace.of(new Namespace.Range(
                alias == null ? table.name() : alias.text(),
                table.qualifiedName(),
                alias != null,
                Namespace.fieldsOf(scan.columns()),
                table.primaryKey()));
        return new TargetRows(
                queries.environment(),
                table,
                FromBinder.Source.of(scan.withRowIds(table.rowIdOrdinal()), names),
                0,
                Namespace.EMPTY);
    }

    /// Each row with each row of `from`.
    public TargetRows crossedWith(List<From> from) {
        if (from.isEmpty()) {
            return this;
        }
        FromBinder.Source right = new FromBinder(environment).bind(from);
        FromBinder.Source joined =
                new JoinBinder(environment, Join.Kind.INNER, rows, right, List.of()).bind(new From.Cross());
        return new TargetRows(environment, table, joined, offset, right.names().shifted(rows.width()));
    }

    /// Each row of `source` with the rows that it matches `on`, or with NULLs if it matches none and `keepsUnmatched`.
    public TargetRows matchedTo(From source, Term on, boolean keepsUnmatched) {
        FromBinder.Source left = new FromBinder(environment).bind(List.of(source));
        FromBinder.Source joined = new JoinBinder(
                        environment, keepsUnmatched ? Join.Kind.LEFT : Join.Kind.INNER, left, rows, List.of())
                .bind(new From.On(on));
        return new TargetRows(environment, table, joined, left.width(), left.names());
    }

    /// Each of the `proposed` rows, under the name `excluded`, with the row that has its primary key or else NULLs.
    /// They begin with the table's columns, and no name refers to any after those.
    public TargetRows conflictingWith(PlanNode proposed) {
        int width = proposed.columns().size();
        Namespace excluded =
                Namespace.of(new Namespace.Range("excluded", rows.names().fields()));
        List<Expression> sameKey = table.primaryKey().stream()
                .<Expression>map(ordinal -> {
                    SqlType type = table.columns().get(ordinal).type();
                    return new Expression.Comparison(
                            ComparisonOperator.EQUAL,
                            new ColumnRef(ordinal, type),
                            new ColumnRef(width + ordinal, type));
                })
                .toList();
        PlanNode joined = Steps.join(Join.Kind.LEFT, proposed, rows.plan(), Expressions.allOf(sameKey));
        return new TargetRows(
                environment,
                table,
                FromBinder.Source.of(joined, excluded.with(rows.names().shifted(width))),
                width,
                excluded);
    }

    /// Adds a last column that counts from 1 among the rows with equal `key` columns. If the rows are `ordered`, it
    /// counts in that order.
    public static PlanNode numberedBy(PlanNode rows, List<Integer> key, boolean ordered) {
        if (!ordered) {
            return Steps.rank(rows, key, List.of(), WindowCall.Kind.ROW_NUMBER);
        }
        PlanNode counted = Steps.rank(rows, List.of(), List.of(), WindowCall.Kind.ROW_NUMBER);
        return Steps.rank(
                counted, key, List.of(new Sort.Key(rows.columns().size(), false, false)), WindowCall.Kind.ROW_NUMBER);
    }

    /// The same rows, for terms that cannot refer to the table.
    public TargetRows hidingTable() {
        return new TargetRows(
                environment, table, new FromBinder.Source(rows.plan(), rows.width(), others), offset, others);
    }

    public TargetRows where(@Nullable Term condition) {
        PlanNode plan = condition == null ? rows.plan() : new Filter(rows.plan(), condition(condition, "WHERE"));
        return new TargetRows(
                environment, table, new FromBinder.Source(plan, rows.width(), rows.names()), offset, others);
    }

    public TableDefinition table() {
        return table;
    }

    public PlanNode plan() {
        return rows.plan();
    }

    /// The table's column at `ordinal`.
    public Expression column(int ordinal) {
        return new ColumnRef(offset + ordinal, table.columns().get(ordinal).type());
    }

    /// NULL where no row of the table matched.
    public Expression rowId() {
        return new ColumnRef(offset + table.rowIdOrdinal(), SqlType.BIGINT);
    }

    public Operand value(Term term) {
        return environment.scope(rows.names(), Clause.UPDATE).bind(term);
    }

    /// Binds the items over these rows, of which the table's columns must be the first.
    public Returning returning(List<Query.Item> items) {
        Scope scope = environment.scope(rows.names(), Clause.RETURNING);
        SelectList list = new SelectList(
                scope,
                items.stream().flatMap(item -> scope.outputs(item).stream()).toList());
        return new Returning(list.columns(), list.outputNames());
    }

    /// Binds USING of ALTER COLUMN TYPE.
    public Operand transform(Term term) {
        return environment.scope(rows.names(), Clause.TRANSFORM).bind(term);
    }

    /// No term at all is true.
    public Expression condition(@Nullable Term term, String construct) {
        return term == null
                ? Expression.TRUE
                : environment.scope(rows.names(), Clause.WHERE).condition(term, construct);
    }
}
