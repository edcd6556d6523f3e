package dev.mart.cli.harness;

import java.util.regex.Pattern;

/// Takes Mart's extensions out of SQL, so that PostgreSQL and DuckDB can run it.
public final class PlainSql {
    private static final Pattern EXTENSION = Pattern.compile(
            "\\bDIMENSION\\s+(?=TABLE\\b)|\\s*\\b(FRAGMENT|SORT)\\s+BY\\s*\\([^)]*\\)", Pattern.CASE_INSENSITIVE);

    private PlainSql() {}

    public static String of(String martSql) {
        return EXTENSION.matcher(martSql).replaceAll("");
    }
}
