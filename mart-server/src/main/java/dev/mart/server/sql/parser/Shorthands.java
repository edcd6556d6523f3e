package dev.mart.server.sql.parser;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Builds the terms that some pieces of syntax stand for.
final class Shorthands {
    private Shorthands() {}

    /// Leaves out the arguments that are null.
    static Term call(String function, int position, @Nullable Term... arguments) {
        return call(function, position, List.of(), arguments);
    }

    static Term call(String function, int position, List<Term> first, @Nullable Term... rest) {
        List<Term> arguments = new ArrayList<>(first);
        for (Term argument : rest) {
            if (argument != null) {
                arguments.add(argument);
            }
        }
        DottedName name = new DottedName(List.of("pg_catalog", function), position);
        return new Term.Call(name, Term.Call.Form.PLAIN, arguments, List.of(), null, null);
    }

    /// A minus sign becomes part of a number, so that -2147483648 is an integer.
    static Term signed(String sign, Term operand, int position) {
        if (sign.equals("-") && operand instanceof Term.Numeral(String digits, int _)) {
            return new Term.Numeral(digits.startsWith("-") ? digits.substring(1) : "-" + digits, position);
        }
        return new Term.Prefix(sign, operand, position);
    }

    /// `right` is what stood in the parentheses after IN.
    static Term in(Term operand, Term right, boolean negated, int position) {
        if (right instanceof Term.Subquery) {
            Term any = new Term.Quantified("=", operand, right, false, position);
            return negated ? new Term.Not(any, position) : any;
        }
        return new Term.In(operand, right instanceof Term.Row list ? list.fields() : List.of(right), negated, position);
    }

    static Term overlaps(Term left, Term right, int position) {
        return call(
                "overlaps",
                position,
                Stream.concat(period(left, "left").stream(), period(right, "right").stream())
                        .toList());
    }

    private static List<Term> period(Term term, String side) {
        if (term instanceof Term.Row row && row.fields().size() == 2) {
            return row.fields();
        }
        throw SqlError.of(SqlState.SYNTAX_ERROR, "wrong number of parameters on %s side of OVERLAPS expression", side)
                .at(term.start());
    }
}
