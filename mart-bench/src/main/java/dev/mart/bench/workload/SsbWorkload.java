package dev.mart.bench.workload;

import static java.util.Objects.requireNonNull;

import dev.mart.cli.ssb.Nation;
import dev.mart.cli.ssb.Ssb;
import dev.mart.cli.ssb.SsbGenerator;
import dev.mart.cli.ssb.SsbTable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/// The Star Schema Benchmark. Each run of a query has fresh literals that select as many rows as the benchmark's own,
/// so that no engine gains from remembering an answer.
public record SsbWorkload(double scale) implements Workload {
    private static final DateTimeFormatter YEAR_MONTH = DateTimeFormatter.ofPattern("MMMyyyy", Locale.US);

    @Override
    public String name() {
        return Workload.nameAt("ssb", scale);
    }

    @Override
    public String schema() {
        return Ssb.schema();
    }

    /// The statement that creates `lineorder`.
    public String factTable() {
        return schema().substring(schema().indexOf("CREATE TABLE lineorder"));
    }

    @Override
    public List<String> tables() {
        return Stream.of(SsbTable.values()).map(SsbTable::sqlName).toList();
    }

    @Override
    public void write(String table, OutputStream out) throws IOException {
        SsbGenerator.write(SsbTable.valueOf(table.toUpperCase(Locale.ROOT)), scale, out);
    }

    @Override
    public String copyOptions() {
        return "FORMAT csv";
    }

    @Override
    public List<String> queryNames() {
        return Ssb.queries().keySet().asList();
    }

    @Override
    public String query(String name, RandomGenerator random) {
        Nation nation = Nation.ALL.get(random.nextInt(Nation.ALL.size()));
        YearMonth month = YearMonth.of(random.nextInt(1992, 1998), random.nextInt(1, 13));
        int discount = random.nextInt(1, 9);
        int quantity = random.nextInt(1, 42);
        int maker = random.nextInt(1, 6);
        String category = "MFGR#" + maker + random.nextInt(1, 6);
        String tenBrands = category + random.nextInt(1, 4);
        int city = random.nextInt(5);
        return requireNonNull(Ssb.queries().get(name))
                .replaceAll("d_year = \\d+", "d_year = " + month.getYear())
                .replaceAll(
                        "d_yearmonthnum = \\d+", "d_yearmonthnum = " + (month.getYear() * 100 + month.getMonthValue()))
                .replaceAll("d_yearmonth = '\\w+'", "d_yearmonth = '" + YEAR_MONTH.format(month) + "'")
                .replaceAll("d_weeknuminyear = \\d+", "d_weeknuminyear = " + random.nextInt(2, 53))
                .replaceAll(
                        "lo_discount BETWEEN \\d+ AND \\d+",
                        "lo_discount BETWEEN " + discount + " AND " + (discount + 2))
                .replaceAll(
                        "lo_quantity BETWEEN \\d+ AND \\d+",
                        "lo_quantity BETWEEN " + quantity + " AND " + (quantity + 9))
                .replaceAll("_region = '[A-Z]+'", "_region = '" + nation.region() + "'")
                .replaceAll("_nation = '[A-Z ]+'", "_nation = '" + nation.name() + "'")
                .replaceAll(
                        "_city IN \\([^)]+\\)",
                        "_city IN ('%s', '%s')"
                                .formatted(
                                        nation.cities().get(city),
                                        nation.cities().get(city + 5)))
                .replaceAll("p_mfgr IN \\([^)]+\\)", "p_mfgr IN ('MFGR#%d', 'MFGR#%d')".formatted(maker, maker % 5 + 1))
                .replaceAll("p_category = '[^']+'", "p_category = '" + category + "'")
                .replaceAll("p_brand1 = '[^']+'", "p_brand1 = '" + category + random.nextInt(1, 41) + "'")
                .replaceAll(
                        "p_brand1 BETWEEN '[^']+' AND '[^']+'",
                        "p_brand1 BETWEEN '%s1' AND '%s8'".formatted(tenBrands, tenBrands));
    }
}
