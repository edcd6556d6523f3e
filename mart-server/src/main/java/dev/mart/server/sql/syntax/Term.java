package dev.mart.server.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A value expression.
public sealed interface Term {
    /// Where its operator, keyword or name stands.
    int position();

    /// Where its text begins.
    default int start() {
        Term first = this;
        while (true) {
            Term before = switch (first) {
                case Infix infix -> infix.left();
                case And and -> and.operands().getFirst();
                case Or or -> or.operands().getFirst();
                case IsNull test -> test.operand();
                case IsTruth test -> test.operand();
                case IsDistinct test -> test.left();
                case Between between -> between.operand();
                case In in -> in.operand();
                case Quantified quantified -> quantified.left();
                case Cast cast -> cast.operand();
                case Subscript subscript -> subscript.array();
                case Collate collate -> collate.operand();
                default -> first;
            };
            if (before.position() >= first.position()) {
                return first.position();
            }
            first = before;
        }
    }

    /// A number as it was written, with its sign.
    record Numeral(String digits, int position) implements Term {}

    /// A string, whose type depends on where it is used.
    record Text(String value, int position) implements Term {}

    record Truth(boolean value, int position) implements Term {}

    record Null(int position) implements Term {}

    /// `$number`.
    record Parameter(int number, int position) implements Term {}

    record Default(int position) implements Term {}

    record Column(DottedName name) implements Term {
        @Override
        public int position() {
            return name.position();
        }
    }

    /// `*` or `table.*`.
    record Star(List<String> qualifier, int position) implements Term {}

    record Prefix(String operator, Term operand, int position) implements Term {}

    /// LIKE and its relatives are the operators that PostgreSQL has for them, such as `~~`.
    record Infix(String operator, Term left, Term right, int position) implements Term {}

    record And(List<Term> operands, int position) implements Term {}

    record Or(List<Term> operands, int position) implements Term {}

    record Not(Term operand, int position) implements Term {}

    record IsNull(Term operand, boolean negated, int position) implements Term {}

    /// IS TRUE, IS FALSE or, with a null `truth`, IS UNKNOWN.
    record IsTruth(Term operand, @Nullable Boolean truth, boolean negated, int position) implements Term {}

    record IsDistinct(Term left, Term right, boolean negated, int position) implements Term {}

    record Between(Term operand, Term low, Term high, boolean symmetric, boolean negated, int position)
            implements Term {}

    record In(Term operand, List<Term> candidates, boolean negated, int position) implements Term {}

    /// `left operator ANY (right)`, or ALL. `right` is a [Subquery] or an array.
    record Quantified(String operator, Term left, Term right, boolean all, int position) implements Term {}

    record Subquery(Query query, int position) implements Term {}

    record Exists(Query query, int position) implements Term {}

    record Case(
            @Nullable Term operand,
            List<When> whens,
            @Nullable Term otherwise,
            int position) implements Term {}

    record When(Term condition, Term result, int position) {}

    record Cast(Term operand, TypeName type, int position) implements Term {}

    record Collate(Term operand, DottedName collation, int position) implements Term {}

    /// An argument written as `name => value`.
    record Named(String name, Term value, int position) implements Term {}

    record Row(List<Term> fields, int position) implements Term {
        /// The fields of a row and of the rows in it, or else the term alone.
        public static List<Term> flatten(Term term) {
            return term instanceof Row row
                    ? row.fields().stream()
                            .flatMap(field -> flatten(field).stream())
                            .toList()
                    : List.of(term);
        }
    }

    record Array(List<Term> elements, int position) implements Term {}

    /// `ARRAY(query)`.
    record ArrayQuery(Query query, int position) implements Term {}

    record Subscript(Term array, Term index, int position) implements Term {}

    /// `(row).name`.
    record Field(Term row, String name, int position) implements Term {}

    /// A call of a function, an aggregate or a window function.
    record Call(
            DottedName name,
            Form form,
            List<Term> arguments,
            List<SortItem> order,
            @Nullable Term filter,
            @Nullable WindowSpec over)
            implements Term {
        public enum Form {
            PLAIN,
            STAR,
            DISTINCT,
            WITHIN_GROUP
        }

        @Override
        public int position() {
            return name.position();
        }
    }
}
