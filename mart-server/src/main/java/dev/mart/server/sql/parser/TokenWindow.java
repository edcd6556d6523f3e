package dev.mart.server.sql.parser;

import static dev.mart.server.sql.parser.GeneratedParserConstants.ALTER;
import static dev.mart.server.sql.parser.GeneratedParserConstants.AND;
import static dev.mart.server.sql.parser.GeneratedParserConstants.AT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.AUTHORIZATION;
import static dev.mart.server.sql.parser.GeneratedParserConstants.BETWEEN;
import static dev.mart.server.sql.parser.GeneratedParserConstants.CHARACTERISTICS;
import static dev.mart.server.sql.parser.GeneratedParserConstants.COLLATE;
import static dev.mart.server.sql.parser.GeneratedParserConstants.COMMA;
import static dev.mart.server.sql.parser.GeneratedParserConstants.CREATE;
import static dev.mart.server.sql.parser.GeneratedParserConstants.CROSS;
import static dev.mart.server.sql.parser.GeneratedParserConstants.DOLLAR_STRING;
import static dev.mart.server.sql.parser.GeneratedParserConstants.DOT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.DOUBLE_COLON;
import static dev.mart.server.sql.parser.GeneratedParserConstants.DROP;
import static dev.mart.server.sql.parser.GeneratedParserConstants.EOF;
import static dev.mart.server.sql.parser.GeneratedParserConstants.EQ;
import static dev.mart.server.sql.parser.GeneratedParserConstants.ESCAPED_STRING;
import static dev.mart.server.sql.parser.GeneratedParserConstants.EXCEPT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.EXISTS;
import static dev.mart.server.sql.parser.GeneratedParserConstants.EXTRACT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.FETCH;
import static dev.mart.server.sql.parser.GeneratedParserConstants.FOR;
import static dev.mart.server.sql.parser.GeneratedParserConstants.FROM;
import static dev.mart.server.sql.parser.GeneratedParserConstants.FULL;
import static dev.mart.server.sql.parser.GeneratedParserConstants.GRANT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.GROUP;
import static dev.mart.server.sql.parser.GeneratedParserConstants.HAVING;
import static dev.mart.server.sql.parser.GeneratedParserConstants.IF;
import static dev.mart.server.sql.parser.GeneratedParserConstants.ILIKE;
import static dev.mart.server.sql.parser.GeneratedParserConstants.IN;
import static dev.mart.server.sql.parser.GeneratedParserConstants.INNER;
import static dev.mart.server.sql.parser.GeneratedParserConstants.INTERSECT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.INTO;
import static dev.mart.server.sql.parser.GeneratedParserConstants.IS;
import static dev.mart.server.sql.parser.GeneratedParserConstants.ISNULL;
import static dev.mart.server.sql.parser.GeneratedParserConstants.JOIN;
import static dev.mart.server.sql.parser.GeneratedParserConstants.LBRACKET;
import static dev.mart.server.sql.parser.GeneratedParserConstants.LEFT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.LIKE;
import static dev.mart.server.sql.parser.GeneratedParserConstants.LIMIT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.LOCAL;
import static dev.mart.server.sql.parser.GeneratedParserConstants.LPAREN;
import static dev.mart.server.sql.parser.GeneratedParserConstants.MINUS;
import static dev.mart.server.sql.parser.GeneratedParserConstants.NATURAL;
import static dev.mart.server.sql.parser.GeneratedParserConstants.NORMALIZE;
import static dev.mart.server.sql.parser.GeneratedParserConstants.NOT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.NOTNULL;
import static dev.mart.server.sql.parser.GeneratedParserConstants.OFFSET;
import static dev.mart.server.sql.parser.GeneratedParserConstants.ON;
import static dev.mart.server.sql.parser.GeneratedParserConstants.OPERATOR;
import static dev.mart.server.sql.parser.GeneratedParserConstants.OR;
import static dev.mart.server.sql.parser.GeneratedParserConstants.ORDER;
import static dev.mart.server.sql.parser.GeneratedParserConstants.OVERLAPS;
import static dev.mart.server.sql.parser.GeneratedParserConstants.OVERLAY;
import static dev.mart.server.sql.parser.GeneratedParserConstants.OWNER;
import static dev.mart.server.sql.parser.GeneratedParserConstants.PLUS;
import static dev.mart.server.sql.parser.GeneratedParserConstants.POSITION;
import static dev.mart.server.sql.parser.GeneratedParserConstants.PRECISION;
import static dev.mart.server.sql.parser.GeneratedParserConstants.QUOTED_STRING;
import static dev.mart.server.sql.parser.GeneratedParserConstants.REASSIGN;
import static dev.mart.server.sql.parser.GeneratedParserConstants.RETURNING;
import static dev.mart.server.sql.parser.GeneratedParserConstants.REVOKE;
import static dev.mart.server.sql.parser.GeneratedParserConstants.RIGHT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.ROLE;
import static dev.mart.server.sql.parser.GeneratedParserConstants.ROW;
import static dev.mart.server.sql.parser.GeneratedParserConstants.RPAREN;
import static dev.mart.server.sql.parser.GeneratedParserConstants.SCHEMA;
import static dev.mart.server.sql.parser.GeneratedParserConstants.SELECT;
import static dev.mart.server.sql.parser.GeneratedParserConstants.SEMICOLON;
import static dev.mart.server.sql.parser.GeneratedParserConstants.SESSION;
import static dev.mart.server.sql.parser.GeneratedParserConstants.SIMILAR;
import static dev.mart.server.sql.parser.GeneratedParserConstants.STAR;
import static dev.mart.server.sql.parser.GeneratedParserConstants.SUBSTRING;
import static dev.mart.server.sql.parser.GeneratedParserConstants.SYMBOLS;
import static dev.mart.server.sql.parser.GeneratedParserConstants.TABLE;
import static dev.mart.server.sql.parser.GeneratedParserConstants.TIME;
import static dev.mart.server.sql.parser.GeneratedParserConstants.TO;
import static dev.mart.server.sql.parser.GeneratedParserConstants.TRIM;
import static dev.mart.server.sql.parser.GeneratedParserConstants.UNION;
import static dev.mart.server.sql.parser.GeneratedParserConstants.UNSIGNED_INTEGER_LITERAL;
import static dev.mart.server.sql.parser.GeneratedParserConstants.USER;
import static dev.mart.server.sql.parser.GeneratedParserConstants.VALUES;
import static dev.mart.server.sql.parser.GeneratedParserConstants.VARYING;
import static dev.mart.server.sql.parser.GeneratedParserConstants.VIEW;
import static dev.mart.server.sql.parser.GeneratedParserConstants.WHERE;
import static dev.mart.server.sql.parser.GeneratedParserConstants.WINDOW;
import static dev.mart.server.sql.parser.GeneratedParserConstants.WITH;
import static dev.mart.server.sql.parser.GeneratedParserConstants.WITHOUT;

import org.apache.calcite.sql.parser.SqlAbstractParserImpl;

/// Answers the grammar's questions about the next few tokens, so that it never has to try a production and go
/// back.
abstract class TokenWindow extends SqlAbstractParserImpl {
    /// The token read last for 0, the next one for 1, and so on.
    public abstract Token getToken(int index);

    final boolean at(int index, int kind) {
        return getToken(index).kind == kind;
    }

    final boolean at(int index, String word) {
        return getToken(index).image.equalsIgnoreCase(word);
    }

    /// That of the operator which comes next, if the tokens before it are an operand.
    final Precedence nextPrecedence() {
        Precedence precedence = precedenceOfNext();
        // A word with no operand after it names a column, as in `SELECT sum(a) in, sum(b) out`.
        boolean label = precedence != Precedence.NONE
                && Character.isLetter(getToken(1).image.charAt(0))
                && !at(1, ISNULL)
                && !at(1, NOTNULL)
                && (at(2, COMMA) || at(2, FROM));
        return label ? Precedence.NONE : precedence;
    }

    private Precedence precedenceOfNext() {
        return switch (getToken(1).kind) {
            case OR -> Precedence.OR;
            case AND -> Precedence.AND;
            case IS, ISNULL, NOTNULL -> Precedence.IS;
            case NOT -> atMembership(2) ? Precedence.MEMBERSHIP : Precedence.NONE;
            case EQ, PLUS, MINUS, STAR, SYMBOLS -> Precedence.ofSymbol(getToken(1).image);
            case OPERATOR -> at(2, LPAREN) ? Precedence.OTHER : Precedence.NONE;
            case AT -> at(2, TIME) ? Precedence.TIME_ZONE : Precedence.NONE;
            case COLLATE -> Precedence.COLLATE;
            case DOUBLE_COLON, LBRACKET, OVERLAPS -> Precedence.CAST;
            default -> atMembership(1) ? Precedence.MEMBERSHIP : Precedence.NONE;
        };
    }

    private boolean atMembership(int index) {
        return switch (getToken(index).kind) {
            case BETWEEN, IN, LIKE, ILIKE -> true;
            case SIMILAR -> at(index + 1, TO);
            default -> false;
        };
    }

    final boolean atQuery(int index) {
        return switch (getToken(index).kind) {
            case SELECT, WITH, TABLE -> true;
            case VALUES -> at(index + 1, LPAREN);
            default -> false;
        };
    }

    /// Whether the list after SELECT has ended. Any other word there is an item, or an item's name.
    final boolean atEndOfItems() {
        return switch (getToken(1).kind) {
            case EOF,
                    SEMICOLON,
                    RPAREN,
                    INTO,
                    FROM,
                    WHERE,
                    GROUP,
                    HAVING,
                    WINDOW,
                    ON,
                    RETURNING,
                    WITH,
                    CREATE,
                    GRANT,
                    TO -> true;
            case UNION, INTERSECT, EXCEPT, ORDER, LIMIT, OFFSET, FETCH, FOR -> true;
            default -> false;
        };
    }

    final boolean atJoin() {
        return switch (getToken(1).kind) {
            case JOIN, INNER, LEFT, RIGHT, FULL, CROSS, NATURAL -> true;
            default -> false;
        };
    }

    final boolean atSpecialFunction() {
        return switch (getToken(1).kind) {
            case EXISTS, ROW, EXTRACT, POSITION, SUBSTRING, OVERLAY, NORMALIZE, TRIM -> at(2, LPAREN);
            default -> false;
        };
    }

    /// Whether a type and a string follow, as in `timestamp(3) with time zone '...'`.
    final boolean atTypedLiteral() {
        int next = 2;
        if (at(next, DOT) && at(1, "pg_catalog")) {
            next += 2;
        } else if (at(next, PRECISION) || at(next, VARYING)) {
            next++;
        }
        if (at(next, LPAREN) && at(next + 1, UNSIGNED_INTEGER_LITERAL)) {
            next += at(next + 2, COMMA) ? 5 : 3;
            if (!at(next - 1, RPAREN)) {
                return false;
            }
        }
        return switch (getToken(next).kind) {
            case QUOTED_STRING, ESCAPED_STRING, DOLLAR_STRING -> true;
            case WITH, WITHOUT -> at(next + 1, TIME);
            default -> false;
        };
    }

    /// Whether the word after SET is the SESSION or LOCAL that says how long the setting lasts.
    final boolean atSettingScope() {
        return (at(1, SESSION) || at(1, LOCAL)) && !atAssignment(2) && !at(2, CHARACTERISTICS) && !at(2, AUTHORIZATION);
    }

    /// Whether the word before `index` is, or begins, the name of a setting that is being given a value.
    final boolean atAssignment(int index) {
        return at(index, TO) || at(index, EQ) || at(index, DOT);
    }

    /// Whether the statement that comes next is about roles, owners or grants.
    final boolean atAccessControl() {
        return switch (getToken(1).kind) {
            case GRANT, REVOKE, REASSIGN -> true;
            case CREATE, DROP -> at(2, ROLE) || at(2, USER) || at(2, GROUP);
            case ALTER ->
                at(2, ROLE) || at(2, USER) || ((at(2, TABLE) || at(2, VIEW) || at(2, SCHEMA)) && atOwnerChange());
            default -> false;
        };
    }

    private boolean atOwnerChange() {
        int next = at(3, IF) && at(4, EXISTS) ? 6 : 4;
        for (int qualifiers = 0; qualifiers < 2 && at(next, DOT); qualifiers++) {
            next += 2;
        }
        return at(next, OWNER) && at(next + 1, TO);
    }

    /// Whether the word before `index` is, or begins, the name of an object in GRANT or REVOKE.
    final boolean atEndOfName(int index) {
        return at(index, DOT) || at(index, COMMA) || at(index, TO) || at(index, FROM) || at(index, EOF);
    }
}
