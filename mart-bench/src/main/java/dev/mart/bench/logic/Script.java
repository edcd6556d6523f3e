package dev.mart.bench.logic;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.JarURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;

/// Reads a file of SQLite's logic tests, leaving out the records that it marks as not for PostgreSQL.
final class Script {
    private static final String DIALECT = "postgresql";
    private static final String ROOT = "test/";
    private static final int MAX_JOINED_CHARACTERS = 20_000;

    sealed interface Step {
        String sql();
    }

    record Command(String sql, boolean succeeds) implements Step {
        private boolean isInsert() {
            return succeeds && sql.startsWith("INSERT");
        }
    }

    /// `types` has a letter for each column. `expected` has a line for each value, or one line with their hash.
    record Question(String sql, String types, String order, List<String> expected) implements Step {}

    private Script() {}

    /// The files whose path under the suite's root begins with `prefix`.
    static List<String> names(String prefix) throws IOException {
        JarURLConnection jar =
                (JarURLConnection) Resources.getResource(ROOT + "select1.test").openConnection();
        return jar.getJarFile().stream()
                .map(JarEntry::getName)
                .filter(name -> name.startsWith(ROOT + prefix) && name.endsWith(".test"))
                .map(name -> name.substring(ROOT.length()))
                .sorted()
                .toList();
    }

    static List<Step> read(String name) throws IOException {
        String text =
                Resources.toString(Resources.getResource(ROOT + name), UTF_8).replace("\r", "");
        List<Step> steps = new ArrayList<>();
        for (String paragraph : Splitter.on("\n\n").split(text)) {
            List<String> lines = paragraph
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .toList();
            int head = Iterables.indexOf(lines, line -> !line.startsWith("skipif") && !line.startsWith("onlyif"));
            if (head < 0 || !lines.subList(0, head).stream().allMatch(Script::admits)) {
                continue;
            }
            List<String> words = Splitter.on(' ').splitToList(lines.get(head));
            int end = lines.contains("----") ? lines.indexOf("----") : lines.size();
            String sql = String.join("\n", lines.subList(head + 1, end));
            switch (words.getFirst()) {
                case "statement" -> add(steps, new Command(sql, words.get(1).equals("ok")));
                case "query" ->
                    steps.add(new Question(
                            sql,
                            words.get(1),
                            Iterables.get(words, 2, "nosort"),
                            lines.subList(Math.min(end + 1, lines.size()), lines.size())));
                case "halt" -> {
                    return steps;
                }
                default ->
                    checkState(words.getFirst().equals("hash-threshold"), "%s has the unknown record %s", name, words);
            }
        }
        return steps;
    }

    /// A table is filled a row at a time. Sent together, the statements wait for one commit and not for thousands.
    private static void add(List<Step> steps, Command command) {
        if (command.isInsert()
                && Iterables.getLast(steps, null) instanceof Command last
                && last.isInsert()
                && last.sql().length() < MAX_JOINED_CHARACTERS) {
            steps.set(steps.size() - 1, new Command(last.sql() + ";\n" + command.sql(), true));
        } else {
            steps.add(command);
        }
    }

    private static boolean admits(String condition) {
        List<String> words = Splitter.on(' ').splitToList(condition);
        return words.getFirst().equals("onlyif") == words.get(1).equals(DIALECT);
    }
}
