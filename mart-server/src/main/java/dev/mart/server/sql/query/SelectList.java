package dev.mart.server.sql.query;

import com.google.common.primitives.Ints;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Sort;
import dev.mart.server.sql.StatementLimits;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.SortItem;
import dev.mart.server.sql.syntax.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/// A SELECT's columns: those that it gives, then those that it only sorts by.
final class SelectList {
    private final Scope scope;
    private final List<Output> outputs;
    private final Numbering<Expression> columns = new Numbering<>();

    SelectList(Scope scope, List<Output> outputs) {
        if (outputs.size() > StatementLimits.MAX_RESULT_COLUMNS) {
            throw SqlError.of(
                    SqlState.TOO_MANY_COLUMNS,
                    "target lists can have at most %d entries",
                    StatementLimits.MAX_RESULT_COLUMNS);
        }
        this.scope = scope;
        this.outputs = outputs;
        outputs.forEach(output -> columns.add(scope.typing().any(output.operand())));
    }

    List<Output> outputs() {
        return outputs;
    }

    List<Expression> columns() {
        return columns.items();
    }

    List<String> outputNames() {
        return outputs.stream().map(Output::name).toList();
    }

    /// The column for an item of ORDER BY or DISTINCT ON, which is added if it is new.
    int columnFor(Term term, String clause) {
        return columns.numberOf(output(term, clause).orElseGet(() -> bind(term)));
    }

    private Expression bind(Term term) {
        return scope.typing().any(scope.bind(term));
    }

    /// The key for an item of GROUP BY, where a column of FROM comes before an output of the same name.
    Expression groupKey(Term term) {
        boolean inputColumn = term instanceof Term.Column column
                && scope.names().field(column.name()).isPresent();
        Expression key = (inputColumn ? Optional.<Expression>empty() : output(term, "GROUP BY"))
                .orElseGet(() -> scope.typing().any(scope.in(Clause.GROUP_BY).bind(term)));
        scope.placeholders().forEachIn(key, (pending, position) -> {
            switch (pending) {
                case Placeholders.Aggregated _ -> Clause.GROUP_BY.checkAllowsAggregate("aggregate functions", position);
                case Placeholders.GroupingMask _ ->
                    Clause.GROUP_BY.checkAllowsAggregate("grouping operations", position);
                case Placeholders.Windowed _ -> Clause.GROUP_BY.checkAllowsWindow(position);
                case Placeholders.Generated _ -> Clause.GROUP_BY.checkAllowsSeries(position);
            }
        });
        return key;
    }

    /// The output that `term` gives the bare name or the number of.
    private Optional<Expression> output(Term term, String clause) {
        if (term instanceof Term.Column(DottedName name) && name.qualifier().isEmpty()) {
            List<Expression> named = IntStream.range(0, outputs.size())
                    .filter(i -> outputs.get(i).name().equals(name.last()))
                    .mapToObj(columns()::get)
                    .distinct()
                    .toList();
            if (named.size() > 1) {
                throw SqlError.of(SqlState.AMBIGUOUS_COLUMN, "%s \"%s\" is ambiguous", clause, name)
                        .at(term.position());
            }
            return named.stream().findFirst();
        }
        if (!(term instanceof Term.Numeral
                || term instanceof Term.Text
                || term instanceof Term.Null
                || term instanceof Term.Truth)) {
            return Optional.empty();
        }
        Integer number = term instanceof Term.Numeral numeral ? Ints.tryParse(numeral.digits()) : null;
        if (number == null) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "non-integer constant in %s", clause)
                    .at(term.position());
        }
        if (number < 1 || number > outputs.size()) {
            throw SqlError.of(SqlState.INVALID_COLUMN_REFERENCE, "%s position %d is not in select list", clause, number)
                    .at(term.position());
        }
        return Optional.of(columns().get(number - 1));
    }

    /// The keys for ORDER BY. A column that comes again could not change the order.
    List<Sort.Key> order(List<SortItem> items) {
        Map<Integer, Sort.Key> keys = new LinkedHashMap<>();
        for (SortItem written : items) {
            for (SortItem item : SortItem.flatten(List.of(written))) {
                // A field of a row is an expression, and never the name or the number of an output.
                int column = written.term() instanceof Term.Row
                        ? columns.numberOf(bind(item.term()))
                        : columnFor(item.term(), "ORDER BY");
                keys.putIfAbsent(column, new Sort.Key(column, item.descending(), item.nullsFirst()));
            }
        }
        return List.copyOf(keys.values());
    }

    /// The first of `items` that is not an output, once [#order] has seen them.
    Optional<Term> firstHidden(List<SortItem> items) {
        return columns().size() == outputs.size()
                ? Optional.empty()
                : items.stream()
                        .map(SortItem::term)
                        .filter(term -> term instanceof Term.Row || columnFor(term, "ORDER BY") >= outputs.size())
                        .findFirst();
    }
}
