package dev.mart.server.importer;

import static java.util.stream.Collectors.joining;

import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.type.SqlType;
import dev.mart.engine.function.QuotingFunctions;
import java.util.List;

/// Writes names and values into Mart's SQL.
final class Sql {
    private Sql() {}

    static String name(String name) {
        return QuotingFunctions.identifier(name);
    }

    static String name(QualifiedName table) {
        return name(table.schema()) + "." + name(table.name());
    }

    static String names(List<String> names) {
        return each(names, "%s", ", ");
    }

    /// `format` filled in with each name.
    static String each(List<String> names, String format, String separator) {
        return names.stream().map(name -> format.formatted(name(name))).collect(joining(separator));
    }

    static String cast(String text, SqlType type) {
        return "CAST(" + QuotingFunctions.literal(text) + " AS " + type + ")";
    }
}
