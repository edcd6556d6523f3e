package dev.mart.server.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.ByteOutput;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;

/// An encoding of COPY's data, by PostgreSQL's name. In each of them an ASCII byte only ever stands for itself, so
/// lines can be found before they are converted.
public enum Encoding {
    UTF8("UTF-8"),
    LATIN1("ISO-8859-1"),
    LATIN2("ISO-8859-2"),
    LATIN9("ISO-8859-15"),
    WIN1250("windows-1250"),
    WIN1251("windows-1251"),
    WIN1252("windows-1252");

    private final String javaName;

    Encoding(String javaName) {
        this.javaName = javaName;
    }

    static Encoding named(String name) {
        String wanted = simplify(name);
        return Arrays.stream(values())
                .filter(encoding -> encoding.name().equals(wanted)
                        || simplify(encoding.javaName).equals(wanted))
                .findFirst()
                .orElseThrow(() -> SqlError.unsupported("COPY with encoding \"" + name + "\"")
                        .hint("Available encodings: " + Joiner.on(", ").join(values()) + "."));
    }

    byte[] toUtf8(byte[] bytes, int from, int to) {
        ByteBuffer input = ByteBuffer.wrap(bytes, from, to - from);
        try {
            return Charset.forName(javaName)
                    .newDecoder()
                    .decode(input)
                    .toString()
                    .getBytes(UTF_8);
        } catch (CharacterCodingException e) {
            throw untranslatable(new byte[] {bytes[input.position()]}, this, UTF8)
                    .causedBy(e);
        }
    }

    /// Converts the UTF-8 in `text` to this encoding, in place.
    void convert(ByteOutput text) {
        CharBuffer input = CharBuffer.wrap(text.toString());
        try {
            ByteBuffer converted = Charset.forName(javaName).newEncoder().encode(input);
            text.clear();
            text.write(converted.array(), converted.arrayOffset(), converted.arrayOffset() + converted.limit());
        } catch (CharacterCodingException e) {
            throw untranslatable(
                            Character.toString(Character.codePointAt(input, 0)).getBytes(UTF_8), UTF8, this)
                    .causedBy(e);
        }
    }

    private static SqlError untranslatable(byte[] character, Encoding from, Encoding to) {
        return SqlError.of(
                SqlState.UNTRANSLATABLE_CHARACTER,
                "character with byte sequence %s in encoding \"%s\" has no equivalent in encoding \"%s\"",
                HexFormat.ofDelimiter(" ").withPrefix("0x").formatHex(character),
                from,
                to);
    }

    private static String simplify(String name) {
        return Ascii.toUpperCase(name).replaceAll("[^A-Z0-9]", "");
    }
}
