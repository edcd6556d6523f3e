package dev.mart.server.importer;

import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.server.imports.Target;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;

/// The rows that a run reads: those whose watermark column is at least `from`. That reaches back before `last`, the
/// highest value imported so far, so the run sees again some rows that the table has. Both are in the column's text
/// form.
record Window(ColumnDefinition column, String from, String last) {
    static Window of(RunSession session, ColumnDefinition column, String last, String late) {
        SqlType type = column.type();
        String from = Target.isNumber(type)
                ? new BigDecimal(last).subtract(new BigDecimal(late)).toPlainString()
                : session.value("SELECT CAST(%s - %s AS %s)"
                                .formatted(Sql.cast(last, type), Sql.cast(late, SqlType.INTERVAL), type))
                        .orElseThrow();
        return new Window(column, from, last);
    }

    /// `text`, a value of the column, as SQL.
    static String literal(ColumnDefinition column, String text) {
        return Target.isNumber(column.type()) ? new BigDecimal(text).toPlainString() : Sql.cast(text, column.type());
    }

    /// The condition for `value` to be inside.
    String holds(String value) {
        return value + " >= " + literal(column, from);
    }

    /// Where to read a JDBC source from: a number, a date, or a time in UTC. A column of limited precision rounds what
    /// it is given, so values a little below `from` may land on it.
    Object sourceBound() {
        boolean rounds = column.type().precision() != SqlType.UNBOUNDED;
        if (Target.isNumber(column.type())) {
            return new BigDecimal(from)
                    .subtract(
                            rounds ? BigDecimal.ONE.movePointLeft(column.type().scale()) : BigDecimal.ZERO);
        }
        try {
            return column.type().kind() == TypeKind.DATE
                    ? LocalDate.parse(from).atStartOfDay()
                    : LocalDateTime.parse(from.replace(' ', 'T').replaceFirst("\\+00$", ""))
                            .minusSeconds(rounds ? 1 : 0);
        } catch (DateTimeParseException e) {
            throw SqlError.of(
                            SqlState.DATETIME_FIELD_OVERFLOW,
                            "the source cannot be read from the watermark \"%s\"",
                            from)
                    .hint("Correct the source's row, and then use ALTER IMPORT ... RESTART.")
                    .causedBy(e);
        }
    }
}
