package dev.mart.cli.sqlfile;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Table;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Call;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Plans;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Coercions;
import dev.mart.engine.function.Functions;
import dev.mart.engine.function.Signature;
import dev.mart.server.sql.Binder;
import dev.mart.server.sql.Command;
import dev.mart.server.sql.FixedSession;
import dev.mart.server.sql.SqlParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Binds the queries of `sql/functions`, to prove that they reach every overload and every cast.
class FunctionCoverageTest extends FixedSession {
    private static final Path FOLDER = Path.of("src/test/resources/sql/functions");
    /// No query names this zone, so an argument that does was added by the binder.
    private static final String ZONE = "Pacific/Nauru";

    private final Set<Signature> untestedFunctions = Functions.signatures().stream()
            .filter(FunctionCoverageTest::needsQuery)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    private final Set<List<TypeKind>> untestedCasts = casts();

    @Test
    void everyFunctionAndCastHasAQueryWithAnswersFromPostgres() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER)) {
            for (Path file : files.toList()) {
                visit(SqlRecord.parseAll(file.toString(), Files.readAllLines(file)));
            }
        }
        assertThat(untestedFunctions).isEmpty();
        assertThat(untestedCasts).isEmpty();
    }

    /// One body serves every kind of array, and likewise of value that no table holds.
    private static boolean needsQuery(Signature signature) {
        return signature.parameters().stream()
                .allMatch(type -> type.kind().isStorable() || type.kind() == TypeKind.INTEGER_ARRAY);
    }

    private static Set<List<TypeKind>> casts() {
        List<TypeKind> kinds =
                Stream.of(TypeKind.values()).filter(TypeKind::isStorable).toList();
        return Lists.cartesianProduct(kinds, kinds).stream()
                .filter(pair -> pair.getFirst() != pair.getLast())
                .filter(pair -> Coercions.allows(
                        SqlType.of(pair.getFirst()), SqlType.of(pair.getLast()), Coercions.Context.EXPLICIT))
                // These two go by way of TEXT.
                .filter(pair -> !pair.containsAll(List.of(TypeKind.VARCHAR, TypeKind.TIMESTAMPTZ)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private void visit(List<SqlRecord> records) {
        Catalog catalog = Catalog.EMPTY;
        for (SqlRecord record : records) {
            if (record.isOnlyForMart() || record.expectation() instanceof Expectation.Failure) {
                continue;
            }
            switch (Binder.bind(SqlParser.parse(record.sql()).getFirst(), catalog, List.of(), this)
                    .command()) {
                case Command.CreateTable create -> catalog = catalog.with(new Table(create.table(), List.of()));
                case Command.Query query ->
                    Plans.nodes(query.plan())
                            .flatMap(node -> Plans.expressions(node).stream())
                            .forEach(this::visit);
                default -> {}
            }
        }
    }

    private void visit(Expression expression) {
        List<Expression> operands = Expressions.operands(expression);
        operands.forEach(this::visit);
        if (expression instanceof Call call
                && Functions.signatures().stream()
                        .anyMatch(signature -> signature.name().equals(call.function()))) {
            List<SqlType> types = operands.stream()
                    .filter(operand -> !operand.equals(new Constant(Value.of(ZONE), SqlType.TEXT)))
                    .map(operand -> SqlType.of(operand.type().kind()))
                    .toList();
            // A variadic function is listed with fewer parameters than its calls have.
            IntStream.iterate(types.size(), count -> count >= 0, count -> count - 1)
                    .mapToObj(count -> new Signature(call.function(), types.subList(0, count), call.type()))
                    .filter(Functions.signatures()::contains)
                    .findFirst()
                    .ifPresent(untestedFunctions::remove);
        } else if (expression instanceof Cast || expression instanceof Call) {
            untestedCasts.remove(
                    List.of(operands.getFirst().type().kind(), expression.type().kind()));
        }
    }

    @Override
    public String setting(String name) {
        return name.equalsIgnoreCase("timezone") ? ZONE : Catalog.PUBLIC_SCHEMA;
    }
}
