package dev.mart.server.sql.parser;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Frame;
import dev.mart.common.plan.Join;
import dev.mart.server.sql.syntax.From;
import dev.mart.server.sql.syntax.GroupItem;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.sql.syntax.WindowSpec;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/// Turns what Calcite's productions give into our syntax records.
final class CalciteClauses {
    private CalciteClauses() {}

    static Query.Select select(
            @Nullable List<Term> distinct,
            List<Query.Item> items,
            List<From> from,
            @Nullable SqlNode where,
            @Nullable SqlNodeList groupBy,
            @Nullable SqlNode having,
            List<Query.NamedWindow> windows) {
        return new Query.Select(
                distinct,
                items,
                from,
                where == null ? null : SyntaxNode.term(where),
                groupBy == null ? null : groupBy(groupBy),
                having == null ? null : SyntaxNode.term(having),
                windows);
    }

    private static Query.GroupBy groupBy(SqlNodeList items) {
        return items.getFirst() instanceof SqlCall distinct
                ? new Query.GroupBy(SyntaxNode.all(distinct.getOperandList(), GroupItem.class), true)
                : new Query.GroupBy(SyntaxNode.all(items, GroupItem.class), false);
    }

    static boolean isCross(SqlLiteral type) {
        return type.getValueAs(JoinType.class) == JoinType.CROSS;
    }

    static From join(SqlLiteral type, From left, From right, From.Match match) {
        Join.Kind kind = switch (type.getValueAs(JoinType.class)) {
            case INNER, CROSS -> Join.Kind.INNER;
            case LEFT -> Join.Kind.LEFT;
            case RIGHT -> Join.Kind.RIGHT;
            case FULL -> Join.Kind.FULL;
            default -> throw SqlError.unsupported("ASOF JOIN");
        };
        return new From.Join(kind, left, right, match);
    }

    static WindowSpec.Frame frame(
            Name unit, SqlNode start, int startPosition, @Nullable SqlNode end, int endPosition, SqlLiteral exclusion) {
        return new WindowSpec.Frame(
                Frame.Unit.valueOf(unit.text().toUpperCase(Locale.ROOT)),
                bound(start, startPosition),
                end == null
                        ? new WindowSpec.Bound(WindowSpec.Edge.CURRENT_ROW, null, startPosition)
                        : bound(end, endPosition),
                switch (exclusion.getValueAs(Enum.class).name()) {
                    case "EXCLUDE_CURRENT_ROW" -> Frame.Exclusion.CURRENT_ROW;
                    case "EXCLUDE_GROUP" -> Frame.Exclusion.GROUP;
                    case "EXCLUDE_TIES" -> Frame.Exclusion.TIES;
                    default -> Frame.Exclusion.NO_OTHERS;
                });
    }

    private static WindowSpec.Bound bound(SqlNode bound, int position) {
        if (bound instanceof SqlCall call) {
            WindowSpec.Edge edge =
                    call.getKind() == SqlKind.PRECEDING ? WindowSpec.Edge.PRECEDING : WindowSpec.Edge.FOLLOWING;
            return new WindowSpec.Bound(edge, SyntaxNode.term(call.operand(0)), position);
        }
        if (SqlWindow.isCurrentRow(bound)) {
            return new WindowSpec.Bound(WindowSpec.Edge.CURRENT_ROW, null, position);
        }
        boolean preceding = SqlWindow.isUnboundedPreceding(bound);
        return new WindowSpec.Bound(
                preceding ? WindowSpec.Edge.UNBOUNDED_PRECEDING : WindowSpec.Edge.UNBOUNDED_FOLLOWING, null, position);
    }
}
