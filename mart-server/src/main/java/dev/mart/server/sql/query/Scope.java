package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.engine.function.Functions;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Query;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.sql.syntax.WindowSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// What the terms of one clause can refer to.
///
/// @param windows those that the query's WINDOW clause names
record Scope(
        Environment environment,
        Namespace names,
        Clause clause,
        Placeholders placeholders,
        Map<String, WindowSpec> windows) {
    Scope in(Clause other) {
        return new Scope(environment, names, other, placeholders, windows);
    }

    Binding binding() {
        return environment.binding();
    }

    Typing typing() {
        return environment.typing();
    }

    Operand bind(Term term) {
        return new TermBinder(this).bind(term);
    }

    List<Operand> bind(List<Term> terms) {
        return terms.stream().map(this::bind).toList();
    }

    /// See [TermBinder#bindList].
    Operand bindList(Term term) {
        return new TermBinder(this).bindList(term);
    }

    Expression condition(Term term, String construct) {
        return typing().condition(bind(term), construct);
    }

    /// Binds a term that the plan will hold that many `copies` of.
    Operand bindRepeated(Term term, int copies) {
        Binding.Repeatable<Operand> operand = binding().repeatable(() -> bind(term));
        binding().countCopies(operand.terms() * (copies - 1));
        return operand.value();
    }

    /// Checks an expression that computes only some of its operands, as a series makes rows whether chosen or
    /// not.
    Expression withoutSeries(Expression conditional, String construct) {
        if (!placeholders.all(Placeholders.Generated.class).isEmpty()) {
            placeholders.forEachIn(conditional, (pending, position) -> {
                if (pending instanceof Placeholders.Generated) {
                    throw SqlError.of(
                                    SqlState.FEATURE_NOT_SUPPORTED,
                                    "set-returning functions are not allowed in %s",
                                    construct)
                            .at(position);
                }
            });
        }
        return conditional;
    }

    void checkReadsNoColumn(Operand operand, String construct) {
        var _ = Expressions.mapColumns(operand.expression(), column -> {
            throw SqlError.of(SqlState.INVALID_COLUMN_REFERENCE, "argument of %s must not contain variables", construct)
                    .at(placeholders.position(column));
        });
    }

    /// An operand that `construct` must compute once, in a form of which the plan may hold several copies.
    Operand once(Operand operand, String construct) {
        Expression value = operand.expression();
        if (!Expressions.anyMatch(value, part -> part instanceof Expression.Call call && Functions.isVolatile(call))) {
            return operand;
        }
        return placeholders
                .precompute(value, operand.position())
                .map(column -> Operand.of(column, operand.position()))
                .orElseThrow(() -> volatileOperand(construct).at(operand.position()));
    }

    static SqlError volatileOperand(String construct) {
        return SqlError.unsupported("a volatile function in this operand of " + construct)
                .hint("Compute the operand in a subquery.");
    }

    Expression column(DottedName name) {
        return lookUp(
                        true,
                        scope -> scope.names.field(name).map(field -> List.of(scope.output(field, name.position()))))
                .orElseThrow(() -> missingColumn(name))
                .getFirst()
                .operand()
                .expression();
    }

    /// The columns that an item of a select list gives.
    List<Output> outputs(Query.Item item) {
        if (item.term() instanceof Term.Star star) {
            return expand(star);
        }
        Operand operand = bind(item.term());
        Name alias = item.alias();
        return List.of(
                new Output(alias == null ? OutputNames.of(item.term(), operand.expression()) : alias.text(), operand));
    }

    /// The columns that `*` or `table.*` stands for.
    List<Output> expand(Term.Star star) {
        if (star.qualifier().isEmpty()) {
            return outputs(names.fields(), star.position());
        }
        DottedName table = new DottedName(star.qualifier(), star.position());
        return lookUp(
                        true,
                        scope -> scope.names.range(table).map(range -> scope.outputs(range.fields(), star.position())))
                .orElseThrow(() -> missingTable(table));
    }

    /// Searches this query and then those around it, handing down what is found.
    private Optional<List<Output>> lookUp(boolean open, Function<Scope, Optional<List<Output>>> search) {
        environment.binding().countColumnLookUp();
        Optional<List<Output>> here = open ? search.apply(this) : Optional.empty();
        Closure closure = environment.closure();
        if (here.isPresent() || closure == null) {
            return here;
        }
        return closure.outer()
                .lookUp(closure.isOpen(), search)
                .map(found -> found.stream()
                        .map(output -> new Output(
                                output.name(),
                                Operand.of(
                                        closure.capture(output.operand().expression()),
                                        output.operand().position())))
                        .toList());
    }

    private List<Output> outputs(List<Namespace.Field> fields, int position) {
        binding().countTerms(fields.size());
        return fields.stream().map(field -> output(field, position)).toList();
    }

    private Output output(Namespace.Field field, int position) {
        binding().use(field);
        return new Output(field.name(), Operand.of(placeholders.located(field.reference(), position), position));
    }

    private SqlError missingColumn(DottedName name) {
        if (clause == Clause.DEFAULT) {
            return SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "cannot use column reference in DEFAULT expression")
                    .at(name.position());
        }
        if (!name.qualifier().isEmpty()) {
            return missingTable(new DottedName(name.qualifier(), name.position()));
        }
        if (names.range(name).isPresent()) {
            return SqlError.unsupported("a whole row as a value").at(name.position());
        }
        SqlError error = SqlError.of(SqlState.UNDEFINED_COLUMN, "column \"%s\" does not exist", name)
                .at(name.position());
        return names.fields().stream()
                .filter(field -> field.name().equalsIgnoreCase(name.last()))
                .findFirst()
                .map(field -> error.hint(
                        "Perhaps you meant to reference the column \"" + names.describe(field.index()) + "\"."))
                .orElse(error);
    }

    private SqlError missingTable(DottedName table) {
        for (Namespace.Range range : names.ranges()) {
            if (range.relation() != null
                    && range.relation().name().equals(table.last())
                    && !range.name().equals(table.last())) {
                return SqlError.of(
                                SqlState.UNDEFINED_TABLE,
                                "invalid reference to FROM-clause entry for table \"%s\"",
                                table.last())
                        .hint("Perhaps you meant to reference the table alias \"" + range.name() + "\".")
                        .at(table.position());
            }
        }
        return SqlError.of(SqlState.UNDEFINED_TABLE, "missing FROM-clause entry for table \"%s\"", table.last())
                .at(table.position());
    }
}
