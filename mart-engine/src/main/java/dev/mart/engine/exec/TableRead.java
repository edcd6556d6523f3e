package dev.mart.engine.exec;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Scan;
import dev.mart.engine.expression.Projection;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.join.PushedFilter;
import dev.mart.engine.scan.BlockScan;
import dev.mart.engine.scan.RowFilter;
import dev.mart.engine.scan.RowFilters;
import dev.mart.engine.segment.Blocks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A scan with the filter and the projection directly above it, which run as one step.
///
/// @param filtered the filter, or else the scan
/// @param condition reads the table's columns, by their ordinals
/// @param outputs read the table's columns too
record TableRead(Scan scan, PlanNode filtered, Expression condition, List<Expression> outputs) {
    static Optional<TableRead> of(PlanNode node) {
        PlanNode filtered = node instanceof Project project ? project.input() : node;
        if (!((filtered instanceof Filter filter ? filter.input() : filtered) instanceof Scan scan)) {
            return Optional.empty();
        }
        List<Expression> scanned = IntStream.range(0, scan.ordinals().size())
                .<Expression>mapToObj(i -> new ColumnRef(
                        scan.ordinals().get(i), scan.columns().get(i).type()))
                .toList();
        UnaryOperator<Expression> onTable =
                expression -> Expressions.mapColumns(expression, column -> scanned.get(column.index()));
        return Optional.of(new TableRead(
                scan,
                filtered,
                filtered instanceof Filter filter ? onTable.apply(filter.condition()) : Expression.TRUE,
                node instanceof Project project
                        ? project.expressions().stream().map(onTable).toList()
                        : scanned));
    }

    TableRead withCondition(Expression changed) {
        return new TableRead(scan, filtered, changed, outputs);
    }

    /// Also passes only the rows for which a condition over the outputs holds.
    TableRead where(Expression more) {
        return withCondition(Expressions.allOf(Stream.of(condition, onTable(more))
                .flatMap(part -> Expressions.conjuncts(part).stream())
                .toList()));
    }

    TableRead withOutputs(List<Expression> changed) {
        return new TableRead(scan, filtered, condition, changed);
    }

    /// An expression over the outputs, as one over the table's columns.
    Expression onTable(Expression expression) {
        return Expressions.mapColumns(expression, column -> outputs.get(column.index()));
    }

    /// The outputs of the rows that pass the condition and `more` filters.
    Source source(
            List<? extends Blocks> blocks,
            List<RowFilter> more,
            List<PushedFilter> pushed,
            boolean leavesCoded,
            Task task,
            Workspace workspace) {
        List<RowFilter> filters = new ArrayList<>(RowFilters.of(task.fold(condition)));
        filters.addAll(more);
        PushedFilter.below(pushed, outputs)
                .forEach(key -> filters.add(key.filter().on(key.column())));
        List<Integer> ordinals = ordinalsRead();
        BlockScan rows = new BlockScan(blocks, ordinals, filters, leavesCoded, workspace);
        if (filtered instanceof Filter) {
            task.profile(scan).rows.add(rows.rowsToTest());
        }
        return Sources.map(
                task.metered(filtered, rows),
                Projection.of(outputs.stream()
                        .map(output -> task.fold(Expressions.narrow(output, ordinals)))
                        .toList()));
    }

    /// The ordinals of the columns that the outputs read, which leaves out those that only the filter does.
    List<Integer> ordinalsRead() {
        return outputs.stream()
                .flatMapToInt(output -> Expressions.columnsOf(output).stream())
                .distinct()
                .boxed()
                .toList();
    }

    /// The ordinal of each output, if all are plain columns.
    Optional<List<Integer>> plainOrdinals() {
        return outputs.stream().allMatch(ColumnRef.class::isInstance)
                ? Optional.of(outputs.stream()
                        .map(output -> ((ColumnRef) output).index())
                        .toList())
                : Optional.empty();
    }
}
