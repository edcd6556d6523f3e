package dev.mart.engine.function;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Overload.Trait;
import dev.mart.engine.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// Collects overloads. A definition names its parameters and traits, and ends with the method that gives its result
/// and its body:
///
/// ```java
/// registry.define("ceil ceiling", DOUBLE).with(SAFE).doubles(row -> Math.ceil(row.float64(0)));
/// ```
final class Registry {
    private final ImmutableListMultimap.Builder<String, Overload> overloads = ImmutableListMultimap.builder();

    private Registry() {}

    static ImmutableListMultimap<String, Overload> all() {
        Registry registry = new Registry();
        IntegerFunctions.register(registry);
        DecimalFunctions.register(registry);
        FloatFunctions.register(registry);
        TrigonometricFunctions.register(registry);
        TextFunctions.register(registry);
        TextRewritingFunctions.register(registry);
        QuotingFunctions.register(registry);
        LikePattern.register(registry);
        RegexFunctions.register(registry);
        GeneralFunctions.register(registry);
        ZoneFunctions.register(registry);
        DateTimeArithmetic.register(registry);
        DateTimeFields.register(registry);
        DateTimeFunctions.register(registry);
        DateTimeFormat.register(registry);
        NumberFormat.register(registry);
        ArrayFunctions.register(registry);
        CatalogFunctions.register(registry);
        return registry.overloads.build();
    }

    /// `names` are separated by spaces.
    Definition define(String names, TypeKind... parameters) {
        return new Definition(names, List.of(parameters));
    }

    final class Definition {
        private final String names;
        private final List<TypeKind> parameters;
        private final int required;
        private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

        private Definition(String names, List<TypeKind> parameters) {
            this.names = names;
            this.parameters = new ArrayList<>(parameters);
            required = parameters.size();
        }

        /// Further parameters, any tail of which a caller may leave out.
        Definition optional(TypeKind... more) {
            parameters.addAll(List.of(more));
            return this;
        }

        Definition with(Trait... more) {
            traits.addAll(List.of(more));
            return this;
        }

        void kernel(TypeKind result, Kernel kernel) {
            for (String name : Splitter.on(' ').split(names)) {
                for (int count = required; count <= parameters.size(); count++) {
                    overloads.put(
                            name,
                            new Overload(name, List.copyOf(parameters.subList(0, count)), result, traits, kernel));
                }
            }
        }

        void longs(TypeKind result, ToLongFunction<Row> body) {
            kernel(result, RowKernels.longs(result, body));
        }

        void test(Predicate<Row> body) {
            longs(TypeKind.BOOLEAN, row -> body.test(row) ? 1 : 0);
        }

        void doubles(ToDoubleFunction<Row> body) {
            kernel(TypeKind.DOUBLE, RowKernels.doubles(TypeKind.DOUBLE, body));
        }

        void decimals(Function<Row, @Nullable BigDecimal> body) {
            kernel(TypeKind.DECIMAL, RowKernels.decimals(body));
        }

        void intervals(Function<Row, Value.Interval> body) {
            appends(TypeKind.INTERVAL, (row, into) -> into.append(body.apply(row)));
        }

        void texts(Function<Row, @Nullable String> body) {
            appends(TypeKind.TEXT, RowKernels.texts(body));
        }

        void writes(RowKernels.Writer body) {
            kernel(TypeKind.TEXT, RowKernels.written(body, !traits.contains(Trait.LENIENT)));
        }

        void slices(ToLongFunction<Row> body) {
            kernel(TypeKind.TEXT, RowKernels.slices(body));
        }

        <B extends VectorBuilder> void appends(TypeKind result, RowKernels.Appender<B> body) {
            kernel(
                    result,
                    traits.contains(Trait.LENIENT)
                            ? RowKernels.lenient(result, body)
                            : RowKernels.appending(result, body));
        }
    }
}
