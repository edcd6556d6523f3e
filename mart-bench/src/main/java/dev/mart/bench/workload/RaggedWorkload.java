package dev.mart.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A star with none of a benchmark's tidiness: text keys, sparse 64-bit keys, NULL and dangling keys, and skew.
public record RaggedWorkload(double scale) implements Workload {
    private static final QueryScript QUERIES = QueryScript.read("ragged.sql");
    private static final int PAGES = 20_000;
    private static final int ACCOUNTS_PER_SCALE = 50_000;
    private static final int VISITS_PER_SCALE = 6_000_000;

    @Override
    public String name() {
        return Workload.nameAt("ragged", scale);
    }

    @Override
    public String schema() {
        return """
            CREATE DIMENSION TABLE page (path VARCHAR PRIMARY KEY, section VARCHAR, kind VARCHAR);
            CREATE DIMENSION TABLE account (id BIGINT PRIMARY KEY, country VARCHAR, plan VARCHAR);
            CREATE TABLE visit (page VARCHAR, account BIGINT, seconds INTEGER, spent DECIMAL(10, 2));
            """;
    }

    @Override
    public List<String> tables() {
        return List.of("page", "account", "visit");
    }

    @Override
    public void write(String table, OutputStream out) throws IOException {
        RandomGenerator random = new SplittableRandom(table.hashCode());
        int accounts = (int) Math.ceil(ACCOUNTS_PER_SCALE * scale);
        Stream<String> rows = switch (table) {
            case "page" ->
                IntStream.range(0, PAGES)
                        .mapToObj(page -> path(page) + ",s" + random.nextInt(20) + ",k" + random.nextInt(6));
            case "account" ->
                IntStream.range(0, accounts)
                        .mapToObj(account -> id(account) + ",c" + random.nextInt(60) + ","
                                + sometimes(0.8, "p" + random.nextInt(4), random));
            default -> Stream.generate(() -> visit(accounts, random)).limit((long) (VISITS_PER_SCALE * scale));
        };
        Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        for (Iterator<String> row = rows.iterator(); row.hasNext(); ) {
            writer.append(row.next()).append('\n');
        }
        writer.flush();
    }

    @Override
    public String copyOptions() {
        return "FORMAT csv";
    }

    @Override
    public List<String> queryNames() {
        return QUERIES.names();
    }

    @Override
    public String query(String name, RandomGenerator random) {
        return QUERIES.query(name, random);
    }

    private static String visit(int accounts, RandomGenerator random) {
        return String.join(
                ",",
                sometimes(0.98, path(skewed(PAGES, random)), random),
                sometimes(0.9, Long.toString(id(skewed(accounts, random))), random),
                Integer.toString(random.nextInt(600)),
                sometimes(0.3, BigDecimal.valueOf(random.nextInt(50_000), 2).toString(), random));
    }

    /// Zipf's law over a tenth more keys than there are, so that some dangle.
    private static int skewed(int keys, RandomGenerator random) {
        return (int) Math.pow(1.1 * keys + 1, random.nextDouble()) - 1;
    }

    private static String sometimes(double share, String value, RandomGenerator random) {
        return random.nextDouble() < share ? value : "";
    }

    private static String path(int page) {
        return "/articles/" + Long.toHexString(id(page) >>> 20);
    }

    private static long id(int number) {
        return (number + 1) * 0x9E3779B97F4A7C15L;
    }
}
