package dev.mart.server.sql.query;

import com.google.common.collect.Streams;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.SqlType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The aggregates, window functions and series of one SELECT. Each will be a column made by a plan node of its
/// own, so until that is built, expressions hold a column reference with a negative index in its place.
final class Placeholders {
    sealed interface Pending {
        SqlType type();
    }

    record Aggregated(
            AggregateCall.Kind kind, List<Expression> arguments, boolean distinct, List<Ordering> order, SqlType type)
            implements Pending {}

    /// A call of GROUPING.
    record GroupingMask(List<Expression> keys) implements Pending {
        @Override
        public SqlType type() {
            return SqlType.INTEGER;
        }
    }

    /// The arguments of `call` are places in `arguments`.
    record Windowed(Over over, List<Expression> arguments, WindowCall call) implements Pending {
        @Override
        public SqlType type() {
            return call.result().type();
        }

        Stream<Expression> inputs() {
            return Streams.concat(
                    arguments.stream(),
                    over.partition().stream(),
                    over.order().stream().map(Ordering::value));
        }
    }

    record Generated(
            Expression start,
            Expression stop,
            Expression step,
            @Nullable Expression timeZone) implements Pending {
        @Override
        public SqlType type() {
            return start.type();
        }
    }

    record Over(List<Expression> partition, List<Ordering> order) {}

    record Ordering(Expression value, boolean descending, boolean nullsFirst) {
        Sort.Key on(int column) {
            return new Sort.Key(column, descending, nullsFirst);
        }
    }

    private final Numbering<Pending> pending = new Numbering<>();
    private final IdentityHashMap<ColumnRef, Integer> positions = new IdentityHashMap<>();

    private final List<Expression> directArguments = new ArrayList<>();

    private final List<Expression> precomputed = new ArrayList<>();
    private final OptionalInt inputWidth;

    /// For terms that are not part of a SELECT.
    Placeholders() {
        inputWidth = OptionalInt.empty();
    }

    /// For a SELECT whose FROM has that many columns.
    Placeholders(int inputWidth) {
        this.inputWidth = OptionalInt.of(inputWidth);
    }

    /// Makes `value` one more column of FROM's rows, if it can be computed from them.
    Optional<Expression> precompute(Expression value, int position) {
        int width = inputWidth.orElse(0);
        if (inputWidth.isEmpty()
                || Expressions.anyMatch(
                        value,
                        part -> part instanceof ColumnRef column && (column.index() < 0 || column.index() >= width))) {
            return Optional.empty();
        }
        precomputed.add(value);
        return Optional.of(located(new ColumnRef(width + precomputed.size() - 1, value.type()), position));
    }

    boolean isPrecomputed(ColumnRef column) {
        return column.index() >= inputWidth.orElse(Integer.MAX_VALUE);
    }

    PlanNode withPrecomputed(PlanNode rows) {
        return Steps.extend(rows, precomputed);
    }

    Expression add(Pending value, int position) {
        return located(new ColumnRef(-1 - pending.numberOf(value), value.type()), position);
    }

    /// Remembers where this very reference was written, for errors that are found later.
    Expression located(ColumnRef reference, int position) {
        positions.put(reference, position);
        return reference;
    }

    int position(ColumnRef reference) {
        return positions.getOrDefault(reference, 0);
    }

    /// Null for a reference to a real column.
    @Nullable
    Pending behind(ColumnRef reference) {
        return reference.index() < 0 ? pending.items().get(-1 - reference.index()) : null;
    }

    <T extends Pending> List<T> all(Class<T> kind) {
        return pending.items().stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /// Whether the query aggregates even if it has no GROUP BY.
    boolean needsGroups() {
        return pending.items().stream().anyMatch(value -> value instanceof Aggregated || value instanceof GroupingMask);
    }

    /// Notes an aggregate's argument that must be the same throughout a group.
    void requireGrouped(Expression argument) {
        directArguments.add(argument);
    }

    /// The expressions behind the placeholders that, in a query with groups, can only read the groups.
    Stream<Expression> groupedInputs() {
        return Streams.concat(
                directArguments.stream(),
                all(Windowed.class).stream().flatMap(Windowed::inputs),
                all(Generated.class).stream()
                        .flatMap(series -> Stream.of(series.start(), series.stop(), series.step())));
    }

    /// Runs `action` on each placeholder in `expression`, with its position.
    void forEachIn(Expression expression, ObjIntConsumer<Pending> action) {
        var _ = Expressions.mapColumns(expression, column -> {
            Pending value = behind(column);
            if (value != null) {
                action.accept(value, position(column));
            }
            return column;
        });
    }

    /// Puts the `columns` in the places of their placeholders.
    Expression fill(Expression expression, Map<? extends Pending, Expression> columns) {
        return Expressions.mapColumns(expression, column -> {
            Pending value = behind(column);
            return value == null ? column : Objects.requireNonNullElse(columns.get(value), column);
        });
    }
}
