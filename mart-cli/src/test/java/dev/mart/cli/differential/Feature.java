package dev.mart.cli.differential;

import java.util.regex.Pattern;

/// What must each be in at least a tenth of the queries, recognised in their text.
enum Feature {
    INNER_JOIN(" INNER JOIN "),
    LEFT_JOIN(" LEFT JOIN "),
    RIGHT_JOIN(" RIGHT JOIN "),
    FULL_JOIN(" FULL JOIN "),
    CROSS_JOIN(" CROSS JOIN "),
    SEMI_JOIN("(?<!NOT )(EXISTS|IN) \\(SELECT"),
    ANTI_JOIN("NOT (EXISTS|IN) \\(SELECT"),
    SUBQUERY_IN_FROM("\\) AS r\\d"),
    AGGREGATE("(count|sum|min|max|avg)\\("),
    WINDOW(" OVER \\(");

    private final Pattern pattern;

    Feature(String regex) {
        pattern = Pattern.compile(regex);
    }

    boolean isIn(String query) {
        return pattern.matcher(query).find();
    }
}
