package dev.mart.engine.function;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Template.Token;
import dev.mart.engine.value.Decimals;
import dev.mart.engine.value.TextInput;
import java.math.BigDecimal;

/// Reads one text by a template, for `to_number`. Each part of the template takes about one character, and what is
/// not a digit, a point or a sign is passed over.
final class NumberScanner {
    private final int[] text;
    private final NumberTemplate template;
    private final StringBuilder digits = new StringBuilder();
    private String sign = "";
    private int at;

    NumberScanner(String text, NumberTemplate template) {
        this.text = text.codePoints().toArray();
        this.template = template;
    }

    BigDecimal number() {
        if (template.has("RN", "EEEE")) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "\"%s\" not supported for input",
                    template.has("RN") ? "RN" : "EEEE");
        }
        for (Token token : template.tokens) {
            switch (token.key()) {
                case "" -> at++;
                case "9", "0", ".", "D" -> readCell();
                case ",", "G" -> at += isAt(",") && !template.has("FM") ? 1 : 0;
                case "L" -> skipSymbol(1);
                case "TH" -> skipSymbol(template.has(".") ? 0 : 2);
                case "MI" -> readSign("-");
                case "PL" -> readSign("+");
                case "SG" -> readSign("+-");
                default -> {}
            }
        }
        String read = digits.isEmpty() && sign.isEmpty() ? " " : sign + digits;
        BigDecimal number = ((Value.Decimal) TextInput.parse(SqlType.NUMERIC, read)).value();
        BigDecimal fitted =
                Decimals.fit(number, SqlType.decimal(template.wholeDigits + number.scale(), number.scale()));
        return template.shift == 0
                ? fitted
                : fitted.multiply(DecimalMath.power(BigDecimal.TEN, BigDecimal.valueOf(-template.shift)));
    }

    private void readCell() {
        at += isAt(" ") ? 1 : 0;
        if (sign.isEmpty() && digits.isEmpty() && isAt(template.has("PR") ? "+-<" : "+-")) {
            sign = text[at++] == '+' ? "+" : "-";
        }
        int point = digits.indexOf(".");
        boolean digit = isAt("0123456789") && (point < 0 || digits.length() - point <= template.fractionDigits);
        boolean taken = digit || (isAt(".") && point < 0 && template.has("."));
        if (taken) {
            digits.appendCodePoint(text[at++]);
        }
        boolean signMayFollow = taken ? template.has("S") : template.has("MI", "PL", "SG");
        if (sign.isEmpty() && !digits.isEmpty() && signMayFollow && isAt("+-")) {
            sign = Character.toString(text[at++]);
        } else if (!taken) {
            at++;
        }
    }

    private void readSign(String signs) {
        if (isAt(signs)) {
            sign = Character.toString(text[at++]);
        } else {
            skipSymbol(1);
        }
    }

    private void skipSymbol(int characters) {
        for (int i = 0; i < characters && !isAt("0123456789.,+-"); i++) {
            at++;
        }
    }

    private boolean isAt(String characters) {
        return at < text.length && characters.indexOf(text[at]) >= 0;
    }
}
