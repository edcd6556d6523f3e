package dev.mart.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// How to read a file. What is null is found out from the file, which is refused if it leaves a doubt.
///
/// @param nullText stands for NULL in every column, as an empty field does
/// @param headerLine the line with the columns' names, or 0 if there is none
/// @param footer how many rows at the end are not data
public record ReadOptions(
        @Nullable Format format,
        Charset encoding,
        @Nullable Character delimiter,
        @Nullable DecimalMark decimal,
        @Nullable DateOrder dateOrder,
        @Nullable String nullText,
        @Nullable Integer headerLine,
        @Nullable Integer footer,
        @Nullable String sheet) {
    public static final List<String> NAMES = List.of(
            "format", "encoding", "delimiter", "decimal", "date-order", "null", "header-line", "footer", "sheet");

    private static final int MAX_FOOTER_ROWS = 100;

    /// Takes the options in [#NAMES], and ignores others.
    public static ReadOptions of(Map<String, String> options) {
        OptionValues values = new OptionValues(options);
        return new ReadOptions(
                values.choice("format", Format.class),
                encoding(values),
                delimiter(values),
                values.choice("decimal", DecimalMark.class),
                values.choice("date-order", DateOrder.class),
                values.text("null"),
                values.count("header-line", Integer.MAX_VALUE),
                values.count("footer", MAX_FOOTER_ROWS),
                values.text("sheet"));
    }

    private static Charset encoding(OptionValues values) {
        String name = values.text("encoding");
        try {
            return name == null ? UTF_8 : Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw values.invalid("encoding", "a name like UTF-16, windows-1252 or ISO-8859-1")
                    .causedBy(e);
        }
    }

    private static @Nullable Character delimiter(OptionValues values) {
        String text = values.text("delimiter");
        if (text == null) {
            return null;
        }
        if (text.equals("tab") || text.equals("\\t")) {
            return '\t';
        }
        if (text.length() != 1 || "\"\r\n".contains(text)) {
            throw values.invalid("delimiter", "tab, or one character other than a quote");
        }
        return text.charAt(0);
    }
}
