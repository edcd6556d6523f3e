package dev.mart.engine.value;

import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.FlatVector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// An array of one dimension, whose first element has the subscript `lowerBound`.
///
/// Vectors hold an array as text that sorts and hashes as PostgreSQL compares arrays, so no operator needs to know of
/// them. That text is an item for each element, then `B` and the lower bound; an empty array is empty text.
///
/// | Element | Item |
/// |---|---|
/// | NULL | `N` |
/// | Held as a long | `E` and 16 hex digits, with the sign bit flipped |
/// | Any other | `E`, its text and U+0001. U+0001 and U+0002 in the text become U+0002 and a letter. |
public record ArrayValue(int lowerBound, List<Value> elements) {
    private static final char BOUND = 'B';
    private static final char ELEMENT = 'E';
    private static final char NULL = 'N';
    private static final String END = "\1";
    private static final String ESCAPE = "\2";
    private static final int HEX_DIGITS = 16;

    /// An array that starts where those of its `kind` do.
    public static ArrayValue of(TypeKind kind, List<Value> elements) {
        return new ArrayValue(kind.isVector() ? 0 : 1, elements);
    }

    /// Whether held arrays of this kind compare rightly. They do not if equal elements can differ, as 1.0 and 1.00
    /// do, so the binder lets such an array be nothing but a list of candidates or of rows.
    public static boolean isComparable(TypeKind kind) {
        return kind.element().layout() == Layout.LONG || kind.element().isString();
    }

    public static ArrayValue decode(TypeKind element, String held) {
        List<Value> elements = new ArrayList<>();
        int at = 0;
        while (at < held.length() && held.charAt(at) != BOUND) {
            if (held.charAt(at++) == NULL) {
                elements.add(Value.NULL);
            } else if (element.layout() == Layout.LONG) {
                elements.add(Value.of(numberAt(held, at)));
                at += HEX_DIGITS;
            } else {
                int end = held.indexOf(END, at);
                String text = held.substring(at, end).replace(ESCAPE + "a", END).replace(ESCAPE + "b", ESCAPE);
                elements.add(element.isString() ? Value.of(text) : TextInput.parse(SqlType.of(element), text));
                at = end + 1;
            }
        }
        return new ArrayValue(elements.isEmpty() ? 1 : (int) numberAt(held, at + 1), elements);
    }

    public String encode(TypeKind element) {
        return ofItems(elements.stream().map(value -> item(element, value)).collect(Collectors.joining()), lowerBound);
    }

    /// The held form of the array whose [#item]s have been joined into `items`.
    public static String ofItems(String items, int lowerBound) {
        return items.isEmpty() ? items : items + BOUND + hex(lowerBound);
    }

    public static String item(TypeKind element, Value value) {
        return switch (value) {
            case Value.Null _ -> String.valueOf(NULL);
            case Value.Int64(long number) -> ELEMENT + hex(number);
            case Value.Text(String text) ->
                ELEMENT + text.replace(ESCAPE, ESCAPE + "b").replace(END, ESCAPE + "a") + END;
            case Value.Float64 _, Value.Decimal _, Value.Interval _ ->
                ELEMENT + TextOutput.format(SqlType.of(element), value) + END;
        };
    }

    /// NULL if there is no such element.
    public Value get(long subscript) {
        long index = subscript - lowerBound;
        return index >= 0 && index < elements.size() ? elements.get((int) index) : Value.NULL;
    }

    public int upperBound() {
        return lowerBound + elements.size() - 1;
    }

    /// The text of each element, or `null` for one that is NULL.
    public List<@Nullable String> texts(TypeKind element, ZoneId zone) {
        FlatVector values = FlatVector.of(element.layout(), elements);
        TextOutput output = TextOutput.of(SqlType.of(element), zone);
        ByteOutput out = new ByteOutput();
        List<@Nullable String> texts = new ArrayList<>();
        for (int i = 0; i < elements.size(); i++) {
            out.clear();
            if (values.isNull(i)) {
                texts.add(null);
            } else {
                output.write(values, i, out);
                texts.add(out.toString());
            }
        }
        return texts;
    }

    private static String hex(long number) {
        return HexFormat.of().toHexDigits(number ^ Long.MIN_VALUE);
    }

    private static long numberAt(String held, int at) {
        return HexFormat.fromHexDigitsToLong(held, at, at + HEX_DIGITS) ^ Long.MIN_VALUE;
    }
}
