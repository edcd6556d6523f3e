package dev.mart.cli.differential;

/// An expression and its type.
record Term(Sql sql, Type type) {
    /// As [Sql#of]. It shrinks to a constant, or to an argument of its own type.
    static Term of(Type type, String template, Object... arguments) {
        Sql sql = Sql.of(template, arguments).orSimply(Sql.of(type == Type.BOOLEAN ? "true" : type.cast("NULL")));
        for (Object argument : arguments) {
            if (argument instanceof Term operand && operand.type == type) {
                sql = sql.orSimply(operand.sql);
            }
        }
        return new Term(sql, type);
    }
}
