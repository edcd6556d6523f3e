package dev.mart.server.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Table;
import dev.mart.common.error.SqlError;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What SQL files cannot show: column names, parameter types, error positions and reuse. The expectations are
/// PostgreSQL's.
final class BinderTest {
    private static final SessionContext SESSION = new FixedSession();

    private static final Catalog CATALOG = catalogOf(
            "CREATE TABLE sale (id bigint, day date, amount numeric(8, 2), note varchar(5), seen timestamptz DEFAULT"
                    + " now())");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        SELECT 1 FROM sale WHERE id = $1 AND $2 < day AND amount > $3  | bigint, date, numeric
        SELECT 1 FROM sale WHERE note = $1 OR note LIKE $2             | text, text
        SELECT 1 FROM sale WHERE day BETWEEN $1 AND $2 AND id IN ($3)  | date, date, bigint
        SELECT 1 FROM sale WHERE $1 IN (id, -id) AND $2                | bigint, boolean
        SELECT id + $1 FROM sale GROUP BY id + $1 LIMIT $2 OFFSET $3   | bigint, bigint, bigint
        SELECT $1, upper($2), $3::int, $4 = $5, coalesce($6, 1.5)      | text, text, integer, text, text, numeric
        SELECT $1 UNION SELECT day FROM sale                           | date
        SELECT 1 FROM sale WHERE $1 IN (SELECT day FROM sale)          | date
        SELECT lag(day, $1, $2) OVER (ROWS $3 PRECEDING) FROM sale     | integer, date, bigint
        INSERT INTO sale VALUES ($1, $2, $3, $4)                       | bigint, date, numeric, character varying
        INSERT INTO sale (amount, day) SELECT $1, $2                   | numeric, date
        """)
    void infersParameterTypes(String sql, String types) {
        assertThat(bind(sql).parameterTypes().stream().map(SqlType::toString).collect(joining(", ")))
                .isEqualTo(types);
    }

    /// PostgreSQL gives up on these, but clients that send untyped parameters write them.
    @Test
    void aParameterTestedForNullTakesTheTypeOfItsOtherUses() {
        BoundStatement bound = bind("SELECT 1 FROM sale WHERE $1 IS NULL OR day = $1 OR $2 IS NULL");

        assertThat(bound.parameterTypes()).containsExactly(SqlType.DATE, SqlType.TEXT);
        assertThat(bound)
                .isEqualTo(bind(
                        "SELECT 1 FROM sale WHERE $1 IS NULL OR day = $1 OR $2 IS NULL", SqlType.DATE, SqlType.TEXT));
    }

    @Test
    void aDeclaredTypeStands() {
        assertThat(bind("SELECT id = $1, day = $2 FROM sale", SqlType.SMALLINT, null, SqlType.REAL)
                        .parameterTypes())
                .containsExactly(SqlType.SMALLINT, SqlType.DATE, SqlType.REAL);
        assertThatThrownBy(() -> bind("SELECT day = $1 FROM sale", SqlType.VARCHAR))
                .hasMessage("operator does not exist: date = character varying");
    }

    @Test
    void aSkippedParameterHasNoType() {
        assertThatThrownBy(() -> bind("SELECT $2")).hasMessage("could not determine data type of parameter $1");
    }

    /// The § is not part of the statement: it marks where the error must point.
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1 +§",
                "SELECT '😀😀', §nosuch",
                "SELECT 1\r\n\tWHERE\r  1 = §= 2",
                "SELECT 1; SELECT 1 §/* open",
                "SELECT $a$\n$a$ /*\n*/, 1=-§x",
                "SELECT 1 FROM §nosuch",
                "SELECT day §+ note FROM sale",
                "SELECT day = §'someday' FROM sale",
                "SELECT 1 FROM sale WHERE §id + 1",
                "SELECT id + §amount FROM sale GROUP BY id",
                "SELECT sum(1 + §count(*)) FROM sale",
                "SELECT true§::date",
                "SELECT 1::§nosuch",
                "SELECT 1 UNION SELECT §true",
                "INSERT INTO sale (id, §nosuch) VALUES (1, 2)",
                "INSERT INTO sale (id) VALUES (1), (§true)"
            })
    void errorsPointAtTheMistake(String marked) {
        assertThatThrownBy(() -> bind(marked.replace("§", "")))
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error -> assertThat(error.position())
                                .isEqualTo(marked.codePointCount(0, marked.indexOf('§')) + 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        SELECT * FROM sale WHERE seen > '2024-01-01' | true
        INSERT INTO sale (seen) VALUES (NULL)        | true
        SELECT * FROM sale WHERE day = 'today'       | false
        SELECT (SELECT current_date)                 | false
        SELECT current_setting('timezone')           | false
        INSERT INTO sale VALUES (1)                  | false
        COPY sale FROM STDIN                         | false
        CREATE TABLE other (id int)                  | false
        """)
    void aStatementThatReadsTheSessionIsNotReused(String sql, boolean reusable) {
        assertThat(bind(sql).reusable()).isEqualTo(reusable);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        1, 'a', true, NULL, -id, id IS NULL                        | ?column? ?column? ?column? ?column? ?column? ?column?
        (id), id::text, abs(id)::text, note COLLATE "C"            | id id abs note
        '1'::int, CAST(1 AS double precision), interval '1 day'    | int4 float8 interval
        CASE WHEN true THEN id END, CASE WHEN true THEN 1 ELSE id END | case id
        (SELECT max(id) FROM sale), (SELECT 1), EXISTS (SELECT 1)  | max ?column? exists
        trim(note), extract(year FROM day), seen AT TIME ZONE 'UTC' | btrim extract timezone
        """)
    void namesColumns(String items, String names) {
        Command.Query query =
                (Command.Query) bind("SELECT " + items + " FROM sale").command();

        assertThat(query.plan().columns()).map(Column::name).containsExactly(names.split(" "));
    }

    @Test
    void bothSyntaxesOfCopyGiveTheSameOptions() {
        assertThat(bind("COPY sale (id) TO STDOUT WITH CSV HEADER DELIMITER AS ';' NULL '' QUOTE '~' FORCE"
                        + " QUOTE id, day"))
                .isEqualTo(bind("COPY sale (id) TO STDOUT (FORMAT csv, HEADER, DELIMITER ';', NULL '', QUOTE '~',"
                        + " FORCE_QUOTE (id, day))"));
    }

    private static BoundStatement bind(String sql, SqlType... declared) {
        return Binder.bind(SqlParser.parse(sql).getLast(), CATALOG, Arrays.asList(declared), SESSION);
    }

    private static Catalog catalogOf(String definition) {
        Command command = Binder.bind(SqlParser.parse(definition).getFirst(), Catalog.EMPTY, List.of(), SESSION)
                .command();
        return Catalog.EMPTY.with(new Table(((Command.CreateTable) command).table(), List.of()));
    }
}
