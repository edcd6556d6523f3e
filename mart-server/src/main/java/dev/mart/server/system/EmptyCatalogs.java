package dev.mart.server.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import dev.mart.common.type.PgType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/// The system tables for objects that Mart does not have. Clients join them all the same.
final class EmptyCatalogs {
    /// A paragraph for each table: its name, with its schema unless that is `pg_catalog`, then its columns with their
    /// types.
    private static final String DECLARATIONS = "empty-catalogs.txt";

    private EmptyCatalogs() {}

    static List<SystemTable<?>> tables() {
        try {
            String text = Resources.toString(Resources.getResource(EmptyCatalogs.class, DECLARATIONS), UTF_8);
            return Splitter.on("\n\n")
                    .splitToStream(text)
                    .<SystemTable<?>>map(EmptyCatalogs::declare)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SystemTable<?> declare(String paragraph) {
        List<String> words =
                Splitter.on(CharMatcher.anyOf(" ,\n")).omitEmptyStrings().splitToList(paragraph);
        List<String> name = Splitter.on('.').splitToList(words.getFirst());
        SystemTable<Object> table = SystemTable.of(
                name.size() == 1 ? SystemTables.PG_CATALOG : name.getFirst(), name.getLast(), _ -> List.of());
        for (List<String> column : Lists.partition(words.subList(1, words.size()), 2)) {
            table.nulls(column.getFirst(), PgType.named(column.getLast()).orElseThrow());
        }
        return table;
    }
}
