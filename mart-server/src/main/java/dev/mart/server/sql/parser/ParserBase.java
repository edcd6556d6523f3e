package dev.mart.server.sql.parser;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.sql.Command;
import dev.mart.server.sql.Redaction;
import dev.mart.server.sql.StatementLimits;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.SortItem;
import dev.mart.server.sql.syntax.SqlStatement;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.sql.syntax.TypeName;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/// What the grammar's actions call: it reads values from tokens, and words errors as PostgreSQL does.
public abstract class ParserBase extends TokenWindow {
    private static final ImmutableSet<String> OTHER_STATEMENTS = ImmutableSet.of(
            "CALL",
            "CHECKPOINT",
            "CLUSTER",
            "COMMENT",
            "DO",
            "EXECUTE",
            "IMPORT",
            "LISTEN",
            "LOAD",
            "NOTIFY",
            "PREPARE",
            "REFRESH",
            "REINDEX",
            "SECURITY");
    private static final ImmutableSet<String> OBJECT_ADJECTIVES = ImmutableSet.of(
            "FOREIGN", "GLOBAL", "LOCAL", "MATERIALIZED", "RECURSIVE", "TEMP", "TEMPORARY", "UNIQUE", "UNLOGGED");
    private static final ImmutableSet<String> OBJECTS = ImmutableSet.of(
            "AGGREGATE",
            "CAST",
            "COLLATION",
            "DATABASE",
            "DEFAULT",
            "DOMAIN",
            "EXTENSION",
            "FUNCTION",
            "GROUP",
            "INDEX",
            "LANGUAGE",
            "OPERATOR",
            "OWNED",
            "POLICY",
            "PROCEDURE",
            "PUBLICATION",
            "ROLE",
            "RULE",
            "SCHEMA",
            "SEQUENCE",
            "SERVER",
            "STATISTICS",
            "SUBSCRIPTION",
            "TABLE",
            "TABLESPACE",
            "TRIGGER",
            "TYPE",
            "USER",
            "VIEW");

    private SourceText source = new SourceText("");
    private int depth;

    ParserBase() {}

    public static List<SqlStatement> parse(String sql) {
        SimpleCharStream characters = new SimpleCharStream(new StringReader(sql), 1, 1, sql.length() + 1);
        characters.setTabSize(1);
        GeneratedParser generated = new GeneratedParser(new GeneratedParserTokenManager(characters));
        ParserBase parser = generated;
        parser.source = new SourceText(sql);
        try {
            try {
                return SyntaxNode.all(generated.SqlStmtList(), SqlStatement.class);
            } catch (ParseException _) {
                throw parser.mismatch();
            }
        } catch (Scanning.Unterminated e) {
            throw parser.errorAt(e.token, "unterminated " + e.getMessage(), sql.substring(parser.offset(e.token)));
        }
    }

    final int position() {
        return source.position(offset(getToken(0)));
    }

    final int nextPosition() {
        return source.position(offset(getToken(1)));
    }

    private int offset(Token token) {
        return token.kind == GeneratedParserConstants.EOF
                ? source.length()
                : source.offset(token.beginLine, token.beginColumn);
    }

    /// The text from `first` to the token read last.
    final String textFrom(Token first) {
        return source.substring(
                offset(first), offset(getToken(0)) + getToken(0).image.length());
    }

    final void descend() {
        StatementLimits.checkDepth(++depth);
    }

    final void ascend() {
        depth--;
    }

    final Name name() {
        return new Name(unquote(Quoting::identifier), position());
    }

    final String string() {
        return unquote(Quoting::string);
    }

    private String unquote(UnaryOperator<String> rule) {
        try {
            return rule.apply(getToken(0).image);
        } catch (SqlError e) {
            throw e.at(position());
        }
    }

    final List<Name> names(SqlNodeList identifiers) {
        List<Name> names = new ArrayList<>();
        for (SqlNode identifier : identifiers) {
            SqlParserPos place = identifier.getParserPosition();
            int offset = source.offset(place.getLineNum(), place.getColumnNum());
            names.add(new Name(((SqlIdentifier) identifier).getSimple(), source.position(offset)));
        }
        return names;
    }

    /// The keyword read last, as messages show it.
    final String word() {
        return Ascii.toUpperCase(getToken(0).image);
    }

    final @Nullable Boolean truth() {
        return at(0, GeneratedParserConstants.UNKNOWN) ? null : at(0, GeneratedParserConstants.TRUE);
    }

    final int integer(String digits) {
        Integer value = Ints.tryParse(digits);
        if (value == null) {
            throw errorAt(getToken(0), "syntax error", getToken(0).image);
        }
        return value;
    }

    final TypeName typeName(DottedName written, List<Integer> modifiers) {
        boolean builtIn = written.qualifier().isEmpty() || written.qualifier().equals(List.of("pg_catalog"));
        String name = switch (builtIn ? written.last() : written.toString()) {
            case "boolean" -> "bool";
            case "smallint" -> "int2";
            case "int", "integer" -> "int4";
            case "bigint" -> "int8";
            case "dec", "decimal" -> "numeric";
            case "real" -> "float4";
            case "float" -> floatOfPrecision(modifiers, written.position());
            case String other -> other;
        };
        return new TypeName(name, written.last().equals("float") ? List.of() : modifiers, written.position());
    }

    private static String floatOfPrecision(List<Integer> modifiers, int position) {
        int bits = modifiers.isEmpty() ? 53 : modifiers.getFirst();
        if (bits < 1 || bits > 53) {
            throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "precision for type float must be %s",
                            bits < 1 ? "at least 1 bit" : "less than 54 bits")
                    .at(position);
        }
        return bits <= 24 ? "float4" : "float8";
    }

    static Command.Option option(String name, String... values) {
        return new Command.Option(name, List.of(values));
    }

    /// Takes the word read last as an option of CREATE ROLE or ALTER ROLE.
    final void addRoleAttribute(List<Command.Option> chosen) {
        switch (name().text()) {
            case "superuser", "login", "inherit" -> chosen.add(option(name().text(), "on"));
            case "nosuperuser", "nologin", "noinherit" ->
                chosen.add(option(name().text().substring(2), "off"));
            case "nocreatedb", "nocreaterole", "noreplication", "nobypassrls" -> {}
            case "createdb", "createrole", "replication", "bypassrls", "valid", "admin", "rename" ->
                refuse("the role option " + word());
            default -> throw errorAt(getToken(0), "syntax error", getToken(0).image);
        }
    }

    final boolean sortsDescending(String operator) {
        if (!operator.equals("<") && !operator.equals(">")) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "operator %s is not a valid ordering operator", operator)
                    .at(position());
        }
        return operator.equals(">");
    }

    final void checkWithinGroup(Term.Call.Form form, List<SortItem> order) {
        if (form == Term.Call.Form.DISTINCT || !order.isEmpty()) {
            throw SqlError.of(
                            SqlState.SYNTAX_ERROR,
                            "cannot use %s with WITHIN GROUP",
                            order.isEmpty() ? "DISTINCT" : "multiple ORDER BY clauses")
                    .at(position());
        }
    }

    /// Refuses the construct that the token read last has shown.
    void refuse(String construct) {
        throw SqlError.unsupported(construct).at(position());
    }

    final SqlError uniqueIndex() {
        return SqlError.unsupported("a unique index")
                .hint("Use a PRIMARY KEY, which is enforced.")
                .at(position());
    }

    final SqlError serverSideCopy() {
        return SqlError.unsupported("COPY with a file or a program on the server")
                .hint("Use STDIN or STDOUT, as psql's \\copy does.")
                .at(position());
    }

    /// The error for tokens that the grammar has no rule for, which may still begin a statement of PostgreSQL's.
    private SqlError mismatch() {
        String previous = getToken(0).image == null ? ";" : word();
        String next = nextWord(1);
        boolean atObject = OBJECTS.contains(next) || OBJECT_ADJECTIVES.contains(next);
        String construct = switch (previous) {
            case ";", "EXPLAIN", "ANALYZE" -> OTHER_STATEMENTS.contains(next) ? next : "";
            case "CREATE", "ALTER", "DROP" -> atObject ? previous + " " + nextObject() : "";
            case "REPLACE" -> atObject ? "CREATE OR REPLACE " + nextObject() : "";
            default -> "";
        };
        return construct.isEmpty()
                ? syntaxError()
                : SqlError.unsupported(construct).at(nextPosition());
    }

    private String nextObject() {
        return OBJECT_ADJECTIVES.contains(nextWord(1)) ? nextWord(1) + " " + nextWord(2) : nextWord(1);
    }

    private String nextWord(int index) {
        return Ascii.toUpperCase(getToken(index).image);
    }

    /// The error for the next token.
    final SqlError syntaxError() {
        Token token = getToken(1);
        String problem = switch (token.kind) {
            case GeneratedParserConstants.UNTERMINATED_STRING -> "unterminated quoted string";
            case GeneratedParserConstants.UNTERMINATED_IDENTIFIER -> "unterminated quoted identifier";
            case GeneratedParserConstants.NUMBER_WITH_JUNK -> "trailing junk after numeric literal";
            default -> "syntax error";
        };
        return errorAt(token, problem, token.image);
    }

    private SqlError errorAt(Token token, String problem, String text) {
        String shown =
                Redaction.mayHoldPassword(source.substring(0, source.length())) ? "<hidden>" : "\"" + text + "\"";
        String place = token.kind == GeneratedParserConstants.EOF ? "end of input" : "or near " + shown;
        return SqlError.of(SqlState.SYNTAX_ERROR, "%s at %s", problem, place).at(source.position(offset(token)));
    }
}
