package dev.mart.server.sql.query;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.server.sql.syntax.Term;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Names the columns that have no alias, as PostgreSQL does.
final class OutputNames {
    static final String ANONYMOUS = "?column?";

    private OutputNames() {}

    static String of(Term term, Expression bound) {
        return own(term, bound).orElseGet(() -> switch (term) {
            case Term.Cast cast -> cast.type().name();
            case Term.Case _ -> "case";
            case Term.Collate collate -> of(collate.operand(), bound);
            default -> ANONYMOUS;
        });
    }

    /// The name that outlasts a cast.
    private static Optional<String> own(@Nullable Term term, Expression bound) {
        return switch (term) {
            case Term.Column column -> Optional.of(column.name().last());
            case Term.Call call -> Optional.of(call.name().last());
            case Term.Array _, Term.ArrayQuery _ -> Optional.of("array");
            case Term.Subscript subscript -> own(subscript.array(), bound);
            case Term.Field field -> Optional.of(field.name());
            case Term.Exists _ -> Optional.of("exists");
            case Term.Subquery _ -> Optional.of(subqueryColumn(bound));
            case Term.Cast cast -> own(cast.operand(), bound);
            case Term.Collate collate -> own(collate.operand(), bound);
            case Term.Case choice -> own(choice.otherwise(), bound);
            case null, default -> Optional.empty();
        };
    }

    /// Finds the subquery again under the casts and the ELSE branches around it.
    private static String subqueryColumn(Expression bound) {
        return switch (bound) {
            case Expression.Subquery subquery ->
                subquery.plan().columns().getFirst().name();
            case Expression.Case choice -> subqueryColumn(choice.otherwise());
            default ->
                Expressions.operands(bound).stream()
                        .findFirst()
                        .map(OutputNames::subqueryColumn)
                        .orElse(ANONYMOUS);
        };
    }
}
