package dev.mart.server.sql.parser;

import static java.util.Objects.requireNonNull;

import dev.mart.server.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/// Carries one of our syntax records through Calcite's productions, which take it for a parameter: a leaf that
/// they pass on and never look inside.
final class SyntaxNode extends SqlDynamicParam {
    private final Object syntax;

    SyntaxNode(Object syntax) {
        super(0, SqlParserPos.ZERO);
        this.syntax = syntax;
    }

    static Term term(SqlNode node) {
        return (Term) ((SyntaxNode) node).syntax;
    }

    static <T> List<T> all(List<? extends @Nullable SqlNode> nodes, Class<T> type) {
        List<T> records = new ArrayList<>(nodes.size());
        for (SqlNode node : nodes) {
            records.add(type.cast(((SyntaxNode) requireNonNull(node)).syntax));
        }
        return records;
    }
}
