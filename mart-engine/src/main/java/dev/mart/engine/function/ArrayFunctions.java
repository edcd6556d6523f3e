package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TEXT_ARRAY;
import static dev.mart.engine.function.Overload.Trait.HIDDEN;
import static dev.mart.engine.function.Overload.Trait.LENIENT;
import static dev.mart.engine.function.Overload.Trait.SAFE;
import static dev.mart.engine.function.Overload.Trait.ZONED;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.value.ArrayValue;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.ValueOrder;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The functions of arrays. They box each element, as arrays serve catalog queries and never sit in a table.
public final class ArrayFunctions {
    /// `value = ANY (array)`.
    public static final String EQUALS_ANY = "equals_any";
    /// `array[subscript]`.
    public static final String ELEMENT = "array_element";
    /// Gives a value's [ArrayValue#item].
    public static final String ITEM = "array_item";
    /// Makes an array of joined items. The call's type says of which kind.
    public static final String OF_ITEMS = "array_of_items";

    private final TypeKind kind;
    private final TypeKind element;

    private ArrayFunctions(TypeKind kind) {
        this.kind = kind;
        element = kind.element();
    }

    static void register(Registry registry) {
        for (TypeKind kind : TypeKind.values()) {
            if (kind.isArray() && !kind.isVector()) {
                ArrayFunctions functions = new ArrayFunctions(kind);
                functions.registerSteps(registry);
                functions.registerMeasures(registry);
                if (ArrayValue.isComparable(kind)) {
                    functions.registerCombinations(registry);
                }
            }
        }
        registry.define(OF_ITEMS, TEXT).with(HIDDEN).texts(row -> ArrayValue.ofItems(row.text(0), 1));
        registry.define("string_to_array", TEXT, TEXT)
                .optional(TEXT)
                .with(LENIENT)
                .appends(TEXT_ARRAY, RowKernels.texts(ArrayFunctions::split));
    }

    private void registerSteps(Registry registry) {
        registry.define(ITEM, element)
                .with(HIDDEN, LENIENT, SAFE)
                .texts(row -> ArrayValue.item(element, valueOf(row, 0)));
        registry.define(ELEMENT, kind, INTEGER)
                .with(HIDDEN, SAFE)
                .appends(element, (row, into) -> into.append(arrayOf(row, 0).get(row.int64(1))));
        registry.define(EQUALS_ANY, element, kind)
                .with(HIDDEN, LENIENT, SAFE)
                .appends(BOOLEAN, (row, into) -> into.append(row.isNull(1) ? Value.NULL : equalsAny(row)));
    }

    private void registerMeasures(Registry registry) {
        registry.define("cardinality", kind)
                .with(SAFE)
                .longs(INTEGER, row -> arrayOf(row, 0).elements().size());
        registry.define("array_ndims", kind).with(SAFE).appends(INTEGER, measure(_ -> 1));
        registry.define("array_length", kind, INTEGER)
                .with(SAFE)
                .appends(INTEGER, measure(array -> array.elements().size()));
        registry.define("array_lower", kind, INTEGER).with(SAFE).appends(INTEGER, measure(ArrayValue::lowerBound));
        registry.define("array_upper", kind, INTEGER).with(SAFE).appends(INTEGER, measure(ArrayValue::upperBound));
    }

    private void registerCombinations(Registry registry) {
        registry.define("array_to_string", kind, TEXT)
                .optional(TEXT)
                .with(LENIENT, ZONED)
                .texts(this::join);
        registry.define("|| array_cat", kind, kind)
                .with(LENIENT)
                .appends(
                        kind,
                        RowKernels.texts(row ->
                                row.isNull(0) && row.isNull(1) ? null : concatenate(arrayOf(row, 0), arrayOf(row, 1))));
        registry.define("|| array_append", kind, element)
                .with(LENIENT)
                .appends(
                        kind,
                        RowKernels.texts(row ->
                                concatenate(arrayOf(row, 0), new ArrayValue(1, List.of(valueOf(row, 1))))));
        registry.define("|| array_prepend", element, kind)
                .with(LENIENT)
                .appends(
                        kind,
                        RowKernels.texts(row -> concatenate(
                                new ArrayValue(arrayOf(row, 1).lowerBound(), List.of(valueOf(row, 0))),
                                arrayOf(row, 1))));
        registry.define("array_position", kind, element).with(LENIENT, SAFE).appends(INTEGER, (row, into) -> {
            ArrayValue array = arrayOf(row, 0);
            int index = array.elements().indexOf(valueOf(row, 1));
            into.append(index < 0 ? Value.NULL : Value.of(array.lowerBound() + (long) index));
        });
        registry.define("@>", kind, kind)
                .with(SAFE)
                .test(row -> presentIn(row, 0).containsAll(arrayOf(row, 1).elements()));
        registry.define("<@", kind, kind)
                .with(SAFE)
                .test(row -> presentIn(row, 1).containsAll(arrayOf(row, 0).elements()));
        registry.define("&&", kind, kind)
                .with(SAFE)
                .test(row -> !Collections.disjoint(presentIn(row, 0), presentIn(row, 1)));
    }

    /// A NULL array is taken for an empty one.
    private ArrayValue arrayOf(Row row, int argument) {
        return row.isNull(argument)
                ? new ArrayValue(1, List.of())
                : row.prepared(argument, held -> ArrayValue.decode(element, held));
    }

    private static Value valueOf(Row row, int argument) {
        return row.vector(argument).valueAt(row.at(argument));
    }

    private Set<Value> presentIn(Row row, int argument) {
        return arrayOf(row, argument).elements().stream()
                .filter(value -> !value.equals(Value.NULL))
                .collect(Collectors.toSet());
    }

    /// An empty array has no dimension to measure, and no other has a second one.
    private RowKernels.Appender<LongBuilder> measure(ToLongFunction<ArrayValue> measure) {
        return (row, into) -> {
            ArrayValue array = arrayOf(row, 0);
            into.append(
                    array.elements().isEmpty() || row.int32(1, 1) != 1
                            ? Value.NULL
                            : Value.of(measure.applyAsLong(array)));
        };
    }

    private Value equalsAny(Row row) {
        FlatVector candidates = row.prepared(
                1,
                held -> FlatVector.of(
                        element.layout(), ArrayValue.decode(element, held).elements()));
        Value outcome = Value.FALSE;
        for (int i = 0; i < candidates.size(); i++) {
            if (row.isNull(0) || candidates.isNull(i)) {
                outcome = Value.NULL;
            } else if (ValueOrder.compare(row.vector(0), row.at(0), candidates, i) == 0) {
                return Value.TRUE;
            }
        }
        return outcome;
    }

    private String concatenate(ArrayValue first, ArrayValue second) {
        ArrayValue leading = first.elements().isEmpty() ? second : first;
        return new ArrayValue(
                        leading.lowerBound(),
                        Stream.concat(first.elements().stream(), second.elements().stream())
                                .toList())
                .encode(element);
    }

    /// Takes an array, a delimiter, perhaps the text for NULL, and the zone.
    private @Nullable String join(Row row) {
        if (row.isNull(0) || row.isNull(1)) {
            return null;
        }
        List<@Nullable String> texts = arrayOf(row, 0).texts(element, row.zone());
        String forNull = row.count() == 4 && !row.isNull(2) ? row.text(2) : null;
        TextLimits.check((long) texts.size() * (row.text(1).length() + (forNull == null ? 0 : forNull.length())));
        Joiner joiner = Joiner.on(row.text(1));
        return (forNull == null ? joiner.skipNulls() : joiner.useForNull(forNull)).join(texts);
    }

    /// Takes a string, a delimiter and perhaps the text that stands for NULL. A NULL delimiter gives each character.
    private static @Nullable String split(Row row) {
        if (row.isNull(0)) {
            return null;
        }
        String text = row.text(0);
        Stream<String> fields = row.isNull(1) || text.isEmpty()
                ? text.codePoints().mapToObj(Character::toString)
                : row.text(1).isEmpty()
                        ? Stream.of(text)
                        : Splitter.on(row.text(1)).splitToStream(text);
        String forNull = row.count() == 3 && !row.isNull(2) ? row.text(2) : null;
        return new ArrayValue(
                        1,
                        fields.map(field -> field.equals(forNull) ? Value.NULL : Value.of(field))
                                .toList())
                .encode(TEXT);
    }
}
