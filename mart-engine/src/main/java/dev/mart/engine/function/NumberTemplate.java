package dev.mart.engine.function;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.function.Template.Token;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/// A checked template of `to_char` or `to_number`. Its *cells* are the places for digits and for the point.
final class NumberTemplate {
    private static final Template TEMPLATE =
            new Template(", . 0 9 B C D EEEE FM G L MI PL PR RN SG SP S TH V", "", "", "");

    final List<Token> tokens;
    /// The digits before the point, which include those after a `V`.
    final int wholeDigits;
    final int fractionDigits;
    /// The digits after a `V`, by which the number is shifted.
    final int shift;
    private final List<String> keys;

    NumberTemplate(String template) {
        tokens = TEMPLATE.parse(template);
        keys = tokens.stream()
                .map(token -> token.key().equals("D") ? "." : token.key())
                .toList();
        fractionDigits = digitsAfter(".");
        wholeDigits = digits(keys) - fractionDigits;
        shift = digitsAfter("V");
        refuse(Collections.frequency(keys, ".") > 1, "multiple decimal points");
        refuse(Collections.frequency(keys, "S") > 1, "cannot use \"S\" twice");
        refuse(has("V") && has("."), "cannot use \"V\" and decimal point together");
        refuse(digitsAfter("PR") > 0, "\"9\" must be ahead of \"PR\"");
        refuse(has("S") && has("PL", "MI", "SG", "PR"), "cannot use \"S\" and \"PL\"/\"MI\"/\"SG\"/\"PR\" together");
        refuse(has("PR") && has("PL", "MI", "SG"), "cannot use \"PR\" and \"S\"/\"PL\"/\"MI\"/\"SG\" together");
        refuse(
                has("EEEE") && keys.stream().skip(keys.indexOf("EEEE") + 1L).anyMatch(key -> !key.isEmpty()),
                "\"EEEE\" must be the last pattern used");
        refuse(
                has("EEEE") && has("FM", "S", "PL", "MI", "SG", "PR", "RN", "V"),
                "\"EEEE\" is incompatible with other formats");
    }

    static boolean isCell(String key) {
        return key.equals("9") || key.equals("0") || key.equals(".") || key.equals("D");
    }

    /// `.` stands for `D` as well.
    boolean has(String... any) {
        return !Collections.disjoint(keys, Arrays.asList(any));
    }

    List<String> cells() {
        return keys.stream().filter(NumberTemplate::isCell).toList();
    }

    /// Whether an `S` has digits of the whole part after it, so that the sign goes before the number.
    boolean signLeads() {
        return digitsAfter("S") > fractionDigits;
    }

    private int digitsAfter(String key) {
        return has(key) ? digits(keys.subList(keys.indexOf(key), keys.size())) : 0;
    }

    private static int digits(List<String> keys) {
        return Collections.frequency(keys, "9") + Collections.frequency(keys, "0");
    }

    private static void refuse(boolean wrong, String problem) {
        if (wrong) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "%s", problem);
        }
    }
}
