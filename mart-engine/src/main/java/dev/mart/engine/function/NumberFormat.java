package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.DECIMAL;
import static dev.mart.common.type.TypeKind.DOUBLE;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.REAL;
import static dev.mart.common.type.TypeKind.TEXT;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Template.Token;
import dev.mart.engine.value.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/// `to_char` for one number, with the symbols of the C locale. [NumberScanner] is its inverse.
final class NumberFormat {
    private static final int ROMAN_WIDTH = 15;
    private static final int MAX_ROMAN = 3999;

    private final NumberTemplate template;
    private final boolean negative;
    /// `FM`: blanks and the zeros that end the fraction are left out.
    private final boolean tight;
    /// What goes in each cell, where a blank is an unused place. It is short if a float has fewer digits to give.
    private final String cells;
    /// The cells from here on are left out unless the template has a 0 there.
    private final int keptCells;

    private NumberFormat(NumberTemplate template, String digits, boolean negative) {
        this.template = template;
        this.negative = negative;
        tight = template.has("FM");
        List<String> keys = template.cells();
        int whole = digits.contains(".") ? digits.indexOf('.') : digits.length();
        int firstZero = keys.subList(0, template.wholeDigits).indexOf("0");
        char[] filled = (whole > template.wholeDigits
                        ? "#".repeat(template.wholeDigits) + "." + "#".repeat(Math.max(digits.length() - whole - 1, 0))
                        : " ".repeat(template.wholeDigits - whole) + digits)
                .toCharArray();
        for (int i = firstZero; i >= 0 && i < template.wholeDigits - whole; i++) {
            filled[i] = '0';
        }
        String text = new String(filled);
        keptCells = tight && text.contains(".")
                ? Math.max(CharMatcher.is('0').trimTrailingFrom(text).length(), keys.lastIndexOf("0") + 1)
                : Integer.MAX_VALUE;
        // A fraction has no 0 before its point unless the template asks for one, or nothing else would show.
        if (firstZero < 0
                && digits.startsWith("0.")
                && template.wholeDigits > 0
                && keptCells > template.wholeDigits + 1) {
            filled[template.wholeDigits - 1] = ' ';
        }
        cells = new String(filled);
    }

    static void register(Registry registry) {
        for (TypeKind kind : List.of(INTEGER, BIGINT, DECIMAL, REAL, DOUBLE)) {
            registry.define("to_char", kind, TEXT)
                    .texts(row -> format(row, kind, row.prepared(1, NumberTemplate::new)));
        }
        registry.define("to_number", TEXT, TEXT)
                .decimals(row -> row.start(1) == row.end(1)
                        ? null
                        : new NumberScanner(row.text(0), row.prepared(1, NumberTemplate::new)).number());
    }

    private static String format(Row row, TypeKind kind, NumberTemplate template) {
        boolean isFloat = kind == REAL || kind == DOUBLE;
        if (isFloat && !Double.isFinite(row.float64(0))) {
            return formatNotFinite(row.float64(0), template);
        }
        BigDecimal value = isFloat
                ? new BigDecimal(row.float64(0))
                : kind == DECIMAL ? row.decimal(0) : BigDecimal.valueOf(row.int64(0));
        RoundingMode rounding = isFloat || kind == INTEGER ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
        if (template.has("EEEE")) {
            return scientific(value, template.fractionDigits, rounding);
        }
        if (template.has("RN")) {
            return roman(value.setScale(0, rounding).doubleValue(), template);
        }
        BigDecimal shifted = value.movePointRight(template.shift);
        int scale = template.fractionDigits;
        if (isFloat) {
            scale = Math.clamp(
                    (kind == REAL ? 6L : 15L) - shifted.setScale(0, rounding).precision(), 0, scale);
        }
        BigDecimal rounded = shifted.setScale(scale, rounding);
        boolean negative = isFloat ? Math.copySign(1, row.float64(0)) < 0 : rounded.signum() < 0;
        return new NumberFormat(template, rounded.abs().toPlainString(), negative).write();
    }

    private static String formatNotFinite(double value, NumberTemplate template) {
        if (template.has("EEEE")) {
            return " " + "#".repeat(template.wholeDigits) + "." + "#".repeat(template.fractionDigits + 4);
        }
        return template.has("RN")
                ? roman(0, template)
                : new NumberFormat(template, Double.toString(Math.abs(value)), value < 0).write();
    }

    private static String scientific(BigDecimal value, int fractionDigits, RoundingMode rounding) {
        BigDecimal rounded = value.round(new MathContext(fractionDigits + 1, rounding));
        int exponent = value.signum() == 0
                ? 0
                : (int) Decimals.wholeDigits(rounding == RoundingMode.HALF_UP ? value : rounded) - 1;
        String mantissa =
                rounded.scaleByPowerOfTen(-exponent).setScale(fractionDigits).toPlainString();
        return String.format(Locale.ROOT, "%s%se%+03d", value.signum() < 0 ? "" : " ", mantissa, exponent);
    }

    private static String roman(double number, NumberTemplate template) {
        String numeral = number >= 1 && number <= MAX_ROMAN ? Template.roman((int) number) : "#".repeat(ROMAN_WIDTH);
        String padded = Strings.padStart(numeral, template.has("FM") ? 0 : ROMAN_WIDTH, ' ');
        return template.tokens.stream()
                .map(token -> token.isLiteral() ? token.written() : token.key().equals("RN") ? token.cased(padded) : "")
                .collect(joining());
    }

    private String write() {
        StringBuilder out = new StringBuilder();
        int firstShown = CharMatcher.isNot(' ').indexIn(cells);
        int lastCell = template.cells().size() - 1;
        int cell = 0;
        for (Token token : template.tokens) {
            if (!NumberTemplate.isCell(token.key())) {
                boolean afterDigit = cell > 0
                        && cell <= keptCells
                        && " .".indexOf(cells.charAt(Math.min(cell, cells.length()) - 1)) < 0;
                out.append(symbol(token, afterDigit));
                continue;
            }
            if (cell >= cells.length() && cell < keptCells) {
                break;
            }
            out.append(cell == firstShown ? leadingSign() : "");
            if (cell < keptCells && (cells.charAt(cell) != ' ' || !tight)) {
                out.append(cells.charAt(cell));
            }
            out.append(cell++ == lastCell ? trailingSign() : "");
        }
        return out.toString();
    }

    private String symbol(Token token, boolean afterDigit) {
        return switch (token.key()) {
            case "" -> token.written();
            case ",", "G" -> afterDigit ? "," : blank();
            case "L" -> " ";
            case "MI" -> negative ? "-" : blank();
            case "PL" -> negative ? blank() : "+";
            case "SG" -> sign();
            case "TH" ->
                negative || template.has(".") || cells.startsWith("#")
                        ? ""
                        : token.cased(Template.ordinalSuffix(cells));
            default -> "";
        };
    }

    private String leadingSign() {
        if (template.has("S", "MI", "SG")) {
            return template.signLeads() ? sign() : "";
        }
        return !negative ? blank() : template.has("PR") ? "<" : "-";
    }

    private String trailingSign() {
        if (template.has("PR")) {
            return negative ? ">" : blank();
        }
        return template.has("S") && !template.signLeads() ? sign() : "";
    }

    private String sign() {
        return negative ? "-" : "+";
    }

    private String blank() {
        return tight ? "" : " ";
    }
}
