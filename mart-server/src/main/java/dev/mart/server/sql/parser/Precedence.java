package dev.mart.server.sql.parser;

/// How tightly PostgreSQL's operators bind, loosest first.
enum Precedence {
    /// Not an operator.
    NONE,
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    /// BETWEEN, IN, LIKE and SIMILAR TO.
    MEMBERSHIP,
    /// Operators with no level of their own, such as `||`.
    OTHER,
    SUM,
    PRODUCT,
    POWER,
    TIME_ZONE,
    COLLATE,
    SIGN,
    CAST;

    static Precedence ofSymbol(String symbol) {
        return switch (symbol) {
            case "=", "<", ">", "<=", ">=", "<>", "!=" -> COMPARISON;
            case "+", "-" -> SUM;
            case "*", "/", "%" -> PRODUCT;
            case "^" -> POWER;
            default -> OTHER;
        };
    }

    boolean isAbove(Precedence other) {
        return compareTo(other) > 0;
    }
}
