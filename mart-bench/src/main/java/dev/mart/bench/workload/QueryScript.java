package dev.mart.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import dev.mart.cli.ssb.Ssb;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/// Named queries from a resource, in which `{1..9}` stands for a number drawn afresh each time.
record QueryScript(ImmutableMap<String, String> templates) {
    private static final Pattern NUMBER_RANGE = Pattern.compile("\\{(\\d+)\\.\\.(\\d+)}");

    static QueryScript read(String resource) {
        try {
            return new QueryScript(
                    Ssb.namedQueries(Resources.toString(Resources.getResource(QueryScript.class, resource), UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> names() {
        return templates.keySet().asList();
    }

    String query(String name, RandomGenerator random) {
        return NUMBER_RANGE
                .matcher(requireNonNull(templates.get(name)))
                .replaceAll(range -> Integer.toString(
                        random.nextInt(Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)) + 1)));
    }
}
