package dev.mart.server.write;

import com.google.common.primitives.Ints;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.server.leader.Term;
import java.util.List;
import java.util.function.Supplier;

/// Checks a statement's keys once its rows are stored, since they need not fit in memory. Equal keys are in the same
/// fragment, so each worker looks for a repeated one by itself. Where the key begins with an integer, date or time,
/// only the range that the statement wrote is read.
final class StoredKeys {
    private final Term term;
    private final Cancellation cancellation;
    private boolean unchecked;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    StoredKeys(Term term, Cancellation cancellation) {
        this.term = term;
        this.cancellation = cancellation;
    }

    void add(Batch keys) {
        unchecked = true;
        if (keys.column(0).flatten() instanceof LongVector first) {
            for (long value : first.values()) {
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
        }
    }

    void check(Supplier<Table> written) {
        if (!unchecked) {
            return;
        }
        Table table = written.get();
        List<Integer> key = table.definition().primaryKey();
        TableReader.run(term, table, repeatedKeys(table.definition()), cancellation, repeated -> {
            throw Constraints.duplicateKey(table.definition(), repeated.row(0).subList(0, key.size()));
        });
        unchecked = false;
        min = Long.MAX_VALUE;
        max = Long.MIN_VALUE;
    }

    private PlanNode repeatedKeys(TableDefinition table) {
        int width = table.primaryKey().size();
        PlanNode keys = TableReader.scan(table, table.primaryKey());
        if (min <= max) {
            SqlType type = keys.columns().getFirst().type();
            keys = new Filter(
                    keys,
                    new Expression.And(List.of(
                            compare(0, ComparisonOperator.GREATER_OR_EQUAL, min, type),
                            compare(0, ComparisonOperator.LESS_OR_EQUAL, max, type))));
        }
        AggregateCall count =
                new AggregateCall(AggregateCall.Kind.COUNT, List.of(), false, new Column("count", SqlType.BIGINT));
        PlanNode counted = new Aggregate(keys, Ints.asList(Rows.range(0, width)), List.of(count));
        return new Filter(counted, compare(width, ComparisonOperator.GREATER, 1, SqlType.BIGINT));
    }

    private static Expression compare(int column, ComparisonOperator operator, long value, SqlType type) {
        return new Expression.Comparison(
                operator, new Expression.ColumnRef(column, type), new Expression.Constant(Value.of(value), type));
    }
}
