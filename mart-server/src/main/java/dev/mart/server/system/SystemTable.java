package dev.mart.server.system;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ForwardingList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.plan.Listing;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Column;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.value.ArrayValue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A table of a system schema: where its rows come from, and how each column is read from one.
///
/// @param <R> what a row is made from, which must not change once it has been listed
public final class SystemTable<R> {
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    private final QualifiedName name;
    private final Function<Directory, ? extends Collection<R>> rows;
    private final List<Column> columns = new ArrayList<>();
    private final List<Function<R, @Nullable Object>> readers = new ArrayList<>();

    private SystemTable(QualifiedName name, Function<Directory, ? extends Collection<R>> rows) {
        this.name = name;
        this.rows = rows;
    }

    static <R> SystemTable<R> of(String schema, String name, Function<Directory, ? extends Collection<R>> rows) {
        return new SystemTable<>(new QualifiedName(schema, name), rows);
    }

    /// Adds a column for each of the `names`, which spaces separate. `reader` gives a plain Java value, or a
    /// collection of them for an array.
    @CanIgnoreReturnValue
    SystemTable<R> column(String names, TypeKind kind, Function<R, @Nullable Object> reader) {
        for (String column :
                Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(names)) {
            columns.add(new Column(column, SqlType.of(kind)));
            readers.add(reader);
        }
        return this;
    }

    SystemTable<R> constant(String names, TypeKind kind, Object value) {
        return column(names, kind, _ -> value);
    }

    @CanIgnoreReturnValue
    SystemTable<R> nulls(String names, TypeKind kind) {
        return column(names, kind, _ -> null);
    }

    public QualifiedName name() {
        return name;
    }

    List<Column> columns() {
        return List.copyOf(columns);
    }

    public PlanNode list(Directory directory) {
        List<R> listed = List.copyOf(rows.apply(directory));
        List<List<Value>> values = IntStream.range(0, columns.size())
                .mapToObj(i -> lazily(() -> listed.stream()
                        .map(row -> valueOf(
                                readers.get(i).apply(row), columns.get(i).type().kind()))
                        .toList()))
                .toList();
        return new Listing(name.toString(), columns, listed.size(), values);
    }

    private static List<Value> lazily(Supplier<List<Value>> values) {
        Supplier<List<Value>> once = Suppliers.memoize(values::get);
        return new ForwardingList<>() {
            @Override
            protected List<Value> delegate() {
                return once.get();
            }
        };
    }

    static Value valueOf(@Nullable Object value, TypeKind kind) {
        return switch (value) {
            case null -> Value.NULL;
            case Boolean truth -> truth ? Value.TRUE : Value.FALSE;
            case Number number
            when kind.layout() == Layout.DOUBLE ->
                Value.of(kind == TypeKind.REAL ? (double) number.floatValue() : number.doubleValue());
            case Number number -> Value.of(number.longValue());
            case Instant instant -> Value.of(ChronoUnit.MICROS.between(EPOCH, instant));
            case Duration span -> new Value.Interval(0, 0, TimeUnit.MICROSECONDS.convert(span));
            case dev.mart.engine.value.Reference reference -> Value.of(reference.encode());
            case Collection<?> elements ->
                Value.of(ArrayValue.of(
                                kind,
                                elements.stream()
                                        .map(element -> valueOf(element, kind.element()))
                                        .toList())
                        .encode(kind.element()));
            default -> Value.of(value.toString());
        };
    }
}
