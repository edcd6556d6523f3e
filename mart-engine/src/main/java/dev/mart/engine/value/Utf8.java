package dev.mart.engine.value;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;

/// Characters within UTF-8 bytes. Each method looks at `bytes[from]` up to `bytes[to]`.
public final class Utf8 {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /// 1 in each byte of a word.
    static final long ONES = 0x0101_0101_0101_0101L;

    private Utf8() {}

    /// Refuses malformed bytes, and the NUL character, which PostgreSQL's text cannot hold.
    public static void validate(byte[] bytes, int from, int to) {
        int at = skipValid(bytes, from, to);
        if (at < to) {
            throw SqlError.of(
                    SqlState.CHARACTER_NOT_IN_REPERTOIRE,
                    "invalid byte sequence for encoding \"UTF8\": %s",
                    HexFormat.ofDelimiter(" ")
                            .withPrefix("0x")
                            .formatHex(bytes, at, Math.min(at + sequenceLength(bytes[at]), to)));
        }
    }

    /// Whether [#validate] would pass them.
    public static boolean isValid(byte[] bytes, int from, int to) {
        return skipValid(bytes, from, to) == to;
    }

    private static int skipValid(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            if (bytes[at] > 0) {
                at++;
                continue;
            }
            int length = Math.min(sequenceLength(bytes[at]), to - at);
            if (bytes[at] == 0 || !com.google.common.base.Utf8.isWellFormed(bytes, at, length)) {
                break;
            }
            at += length;
        }
        return at;
    }

    /// The eight bytes from `at`, the first of them lowest.
    static long word(byte[] bytes, int at) {
        return (long) WORD.get(bytes, at);
    }

    public static int length(byte[] bytes, int from, int to) {
        int characters = 0;
        for (int at = from; at < to; at++) {
            characters += isContinuation(bytes[at]) ? 0 : 1;
        }
        return characters;
    }

    /// The place after the first `characters` characters, or `to` if there are fewer.
    public static int skip(byte[] bytes, int from, int to, long characters) {
        if (characters >= to - from) {
            return to;
        }
        int at = from;
        for (long left = characters; left > 0 && at < to; left--) {
            at += sequenceLength(bytes[at]);
        }
        return at;
    }

    /// Where the character before `at` starts.
    public static int previous(byte[] bytes, int at) {
        int start = at - 1;
        while (isContinuation(bytes[start])) {
            start--;
        }
        return start;
    }

    public static boolean startsWith(byte[] bytes, int from, int to, byte[] part) {
        return part.length <= to - from && Arrays.equals(bytes, from, from + part.length, part, 0, part.length);
    }

    /// Where the text ends once it has the length of a VARCHAR `type`. Only spaces may be cut off.
    public static int fit(byte[] bytes, int from, int to, SqlType type) {
        int end = type.precision() == SqlType.UNBOUNDED ? to : skip(bytes, from, to, type.precision());
        for (int at = end; at < to; at++) {
            if (bytes[at] != ' ') {
                throw SqlError.of(SqlState.STRING_DATA_RIGHT_TRUNCATION, "value too long for type %s", type);
            }
        }
        return end;
    }

    public static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }

    /// The bytes in the character that starts with `first`.
    public static int sequenceLength(byte first) {
        int ones = Integer.numberOfLeadingZeros(~first << 24);
        return ones >= 2 && ones <= 4 ? ones : 1;
    }
}
