package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Frame;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Coercions;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.sql.syntax.WindowSpec;
import dev.mart.server.sql.syntax.WindowSpec.Edge;
import java.util.List;

/// Binds the frame of a window with the given order.
final class FrameBinder {
    private final Scope scope;
    private final List<Placeholders.Ordering> order;
    private final int windowPosition;

    FrameBinder(Scope scope, List<Placeholders.Ordering> order, int windowPosition) {
        this.scope = scope;
        this.order = order;
        this.windowPosition = windowPosition;
    }

    Frame bind(WindowSpec.Frame frame) {
        checkEdges(frame.start(), frame.end());
        if (frame.unit() == Frame.Unit.GROUPS && order.isEmpty()) {
            throw invalid("GROUPS mode requires an ORDER BY clause", windowPosition);
        }
        return new Frame(
                frame.unit(), bound(frame.unit(), frame.start()), bound(frame.unit(), frame.end()), frame.exclusion());
    }

    private static void checkEdges(WindowSpec.Bound start, WindowSpec.Bound end) {
        if (start.edge() == Edge.UNBOUNDED_FOLLOWING) {
            throw invalid("frame start cannot be UNBOUNDED FOLLOWING", start.position());
        }
        if (end.edge() == Edge.UNBOUNDED_PRECEDING) {
            throw invalid("frame end cannot be UNBOUNDED PRECEDING", end.position());
        }
        if (end.edge().compareTo(start.edge()) < 0) {
            String row = start.edge() == Edge.CURRENT_ROW ? "current" : "following";
            String fault = end.position() == start.position() ? "end with current row" : "have preceding rows";
            throw invalid("frame starting from " + row + " row cannot " + fault, end.position());
        }
    }

    private Frame.Bound bound(Frame.Unit unit, WindowSpec.Bound bound) {
        Term written = bound.offset();
        if (written == null) {
            return bound.edge() == Edge.CURRENT_ROW ? new Frame.CurrentRow() : new Frame.Unbounded();
        }
        Operand offset = scope.in(Clause.FRAME).bind(written);
        scope.checkReadsNoColumn(offset, unit.name());
        if (Expressions.anyMatch(
                offset.expression(),
                part -> part instanceof Expression.OuterRef || part instanceof Expression.Subquery)) {
            throw SqlError.unsupported("a frame offset that depends on another query")
                    .at(offset.position());
        }
        boolean following = bound.edge() == Edge.FOLLOWING;
        if (unit != Frame.Unit.RANGE) {
            return new Frame.Offset(scope.typing().argument(offset, SqlType.BIGINT, unit.name()), following, null);
        }
        if (order.size() != 1) {
            throw invalid("RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column", windowPosition);
        }
        SqlType key = order.getFirst().value().type();
        return new Frame.Offset(distance(key.kind(), offset), following, SeriesBinder.zoneFor(key, scope.binding()));
    }

    private Expression distance(TypeKind key, Operand offset) {
        SqlType type = switch (key) {
            case SMALLINT, INTEGER, BIGINT -> SqlType.BIGINT;
            case DECIMAL -> SqlType.NUMERIC;
            case REAL, DOUBLE -> SqlType.DOUBLE;
            case DATE, TIMESTAMP, TIMESTAMPTZ, TIME, INTERVAL -> SqlType.INTERVAL;
            default -> throw noDistance(key == TypeKind.VARCHAR ? "text" : key.sqlName(), offset);
        };
        if (!Typing.allows(offset, type, Coercions.Context.IMPLICIT)) {
            throw noDistance(key.sqlName() + " and offset type " + offset.typeName(), offset);
        }
        return scope.typing().convert(offset, type);
    }

    private static SqlError noDistance(String types, Operand offset) {
        return SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "RANGE with offset PRECEDING/FOLLOWING is not supported for column type %s",
                        types)
                .at(offset.position());
    }

    private static SqlError invalid(String message, int position) {
        return SqlError.of(SqlState.WINDOWING_ERROR, "%s", message).at(position);
    }
}
