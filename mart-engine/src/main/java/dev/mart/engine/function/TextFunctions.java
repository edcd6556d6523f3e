package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.engine.function.Overload.Trait.ANY_AS_TEXT;
import static dev.mart.engine.function.Overload.Trait.LENIENT;
import static dev.mart.engine.function.Overload.Trait.SAFE;
import static dev.mart.engine.function.Overload.Trait.SAFE_BUT_FOR_LAST;
import static dev.mart.engine.function.Overload.Trait.VARIADIC;
import static dev.mart.engine.function.RowKernels.slice;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.Integers;
import dev.mart.engine.value.Utf8;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/// The text functions that work on UTF-8 as it lies: measuring, searching, cutting and joining. Positions count
/// characters from 1. As under PostgreSQL's C locale, only ASCII letters have case.
final class TextFunctions {
    private static final byte[] SPACE = {' '};

    private TextFunctions() {}

    static void register(Registry registry) {
        registry.define("length char_length character_length", TEXT).with(SAFE).longs(INTEGER, TextFunctions::length);
        registry.define("octet_length", TEXT).with(SAFE).longs(INTEGER, row -> row.end(0) - row.start(0));
        registry.define("bit_length", TEXT).longs(INTEGER, row -> (long) Byte.SIZE * (row.end(0) - row.start(0)));
        registry.define("position strpos", TEXT, TEXT).with(SAFE).longs(INTEGER, row -> {
            int found = TextSearch.indexOf(row.bytes(0), row.start(0), row.end(0), utf8(row, 1));
            return found < 0 ? 0 : Utf8.length(row.bytes(0), row.start(0), found) + 1;
        });
        registry.define("^@ starts_with", TEXT, TEXT)
                .with(SAFE)
                .test(row -> Utf8.startsWith(row.bytes(0), row.start(0), row.end(0), utf8(row, 1)));

        registry.define("substring substr", TEXT, INTEGER)
                .with(SAFE)
                .slices(row -> slice(after(row, row.int64(1) - 1), row.end(0)));
        registry.define("substring substr", TEXT, INTEGER, INTEGER)
                .with(SAFE_BUT_FOR_LAST)
                .slices(row -> {
                    checkLength(row.int64(2));
                    return slice(after(row, row.int64(1) - 1), after(row, row.int64(1) - 1 + row.int64(2)));
                });
        registry.define("left", TEXT, INTEGER)
                .with(SAFE)
                .slices(row -> slice(row.start(0), after(row, row.int64(1) + (row.int64(1) < 0 ? length(row) : 0))));
        registry.define("right", TEXT, INTEGER)
                .with(SAFE)
                .slices(row -> slice(after(row, (row.int64(1) < 0 ? 0 : length(row)) - row.int64(1)), row.end(0)));
        registry.define("btrim", TEXT).optional(TEXT).with(SAFE).slices(row -> trim(row, true, true));
        registry.define("ltrim", TEXT).optional(TEXT).with(SAFE).slices(row -> trim(row, true, false));
        registry.define("rtrim", TEXT).optional(TEXT).with(SAFE).slices(row -> trim(row, false, true));
        registry.define("split_part", TEXT, TEXT, INTEGER)
                .with(SAFE_BUT_FOR_LAST)
                .slices(TextFunctions::splitPart);

        registry.define("||", TEXT, TEXT).writes(TextFunctions::concatenate);
        registry.define("concat", TEXT).with(VARIADIC, ANY_AS_TEXT, LENIENT).writes(TextFunctions::concatenate);
        registry.define("overlay", TEXT, TEXT, INTEGER).optional(INTEGER).writes(TextFunctions::overlay);
        registry.define("repeat", TEXT, INTEGER).writes((row, out) -> {
            long bytes = (row.end(0) - row.start(0)) * row.int64(1);
            TextLimits.check(bytes);
            while (out.size() < bytes) {
                out.write(row.texts(0), row.at(0));
            }
        });
        registry.define("upper", TEXT).with(SAFE).kernel(TEXT, recased((_, next) -> upper(next)));
        registry.define("lower", TEXT).with(SAFE).kernel(TEXT, recased((_, next) -> lower(next)));
        registry.define("initcap", TEXT)
                .with(SAFE)
                .kernel(
                        TEXT,
                        recased((last, next) ->
                                last > 0 && Character.isLetterOrDigit(last) ? lower(next) : upper(next)));
    }

    static int lower(int ascii) {
        return ascii >= 'A' && ascii <= 'Z' ? ascii + ('a' - 'A') : ascii;
    }

    private static int upper(int ascii) {
        return ascii >= 'a' && ascii <= 'z' ? ascii - ('a' - 'A') : ascii;
    }

    /// `change` gets each byte after the one before it.
    private static Kernel recased(IntBinaryOperator change) {
        return arguments -> {
            TextLimits.checkBatch(IntStream.range(0, arguments.rows())
                    .mapToLong(((TextVector) arguments.get(0))::byteLength)
                    .sum());
            TextBuilder copy = new TextBuilder(arguments.rows());
            copy.appendAll(arguments.get(0));
            TextVector texts = (TextVector) copy.build();
            byte[] bytes = texts.bytes();
            for (int row = 0; row < texts.size(); row++) {
                int last = 0;
                for (int at = texts.starts()[row]; at < texts.ends()[row]; at++) {
                    last = change.applyAsInt(last, bytes[at]);
                    bytes[at] = (byte) last;
                }
            }
            return texts;
        };
    }

    private static byte[] utf8(Row row, int argument) {
        return row.prepared(argument, text -> text.getBytes(UTF_8));
    }

    private static long length(Row row) {
        return Utf8.length(row.bytes(0), row.start(0), row.end(0));
    }

    /// The place in the first argument after so many characters.
    private static int after(Row row, long characters) {
        return Utf8.skip(row.bytes(0), row.start(0), row.end(0), Math.max(characters, 0));
    }

    private static void checkLength(long length) {
        if (length < 0) {
            throw SqlError.of(SqlState.SUBSTRING_ERROR, "negative substring length not allowed");
        }
    }

    private static long trim(Row row, boolean leading, boolean trailing) {
        byte[] trimmed = row.count() > 1 ? utf8(row, 1) : SPACE;
        byte[] bytes = row.bytes(0);
        int start = row.start(0);
        int end = row.end(0);
        while (leading && start < end && isAmong(bytes, start, trimmed)) {
            start += Utf8.sequenceLength(bytes[start]);
        }
        while (trailing && start < end && isAmong(bytes, Utf8.previous(bytes, end), trimmed)) {
            end = Utf8.previous(bytes, end);
        }
        return slice(start, end);
    }

    private static boolean isAmong(byte[] bytes, int at, byte[] characters) {
        int length = Utf8.sequenceLength(bytes[at]);
        for (int i = 0; i + length <= characters.length; i++) {
            if (Arrays.equals(bytes, at, at + length, characters, i, i + length)) {
                return true;
            }
        }
        return false;
    }

    private static long splitPart(Row row) {
        long wanted = row.int64(2);
        if (wanted == 0) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "field position must not be zero");
        }
        byte[] delimiter = utf8(row, 1);
        if (wanted < 0) {
            for (int start = row.start(0); start <= row.end(0); start = nextField(row, start, delimiter)) {
                wanted++;
            }
            wanted++;
        }
        long field = 1;
        for (int start = row.start(0); start <= row.end(0); start = nextField(row, start, delimiter)) {
            if (field++ == wanted) {
                return slice(start, fieldEnd(row, start, delimiter));
            }
        }
        return slice(0, 0);
    }

    private static int nextField(Row row, int start, byte[] delimiter) {
        return fieldEnd(row, start, delimiter) + Math.max(delimiter.length, 1);
    }

    private static int fieldEnd(Row row, int start, byte[] delimiter) {
        int found = delimiter.length == 0 ? -1 : TextSearch.indexOf(row.bytes(0), start, row.end(0), delimiter);
        return found < 0 ? row.end(0) : found;
    }

    private static void concatenate(Row row, ByteOutput out) {
        for (int i = 0; i < row.count(); i++) {
            if (!row.isNull(i)) {
                TextLimits.check((long) out.size() + row.end(i) - row.start(i));
                out.write(row.texts(i), row.at(i));
            }
        }
    }

    private static void overlay(Row row, ByteOutput out) {
        long kept = row.int64(2) - 1;
        checkLength(kept);
        long replaced = row.int32(3, Utf8.length(row.bytes(1), row.start(1), row.end(1)));
        out.write(row.bytes(0), row.start(0), after(row, kept));
        out.write(row.texts(1), row.at(1));
        out.write(row.bytes(0), after(row, Integers.checked(kept + 1 + replaced, INTEGER) - 1), row.end(0));
    }
}
