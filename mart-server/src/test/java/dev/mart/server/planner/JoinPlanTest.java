package dev.mart.server.planner;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The strategy and order of joins, and what EXPLAIN says of them.
class JoinPlanTest {
    private final Warehouse warehouse = new Warehouse();

    @Test
    void aStarStreamsItsFactsPastTheMostSelectiveDimensionFirst() {
        assertThat(warehouse.explain(
                        "SELECT s_kind, sum(amount) FROM shop, item, sale WHERE s_id = shop AND i_id = item"
                                + " AND i_brand = 7 GROUP BY s_kind"))
                .isEqualTo("""
                    Aggregate by s_kind: sum(sum(amount))  (rows=4)
                      Gather  (rows=4)
                        Aggregate by s_kind: sum(amount)  (rows=4)
                          Join map-side, inner: shop = s_id  (rows=20000)
                            Join map-side, inner: item = i_id  (rows=20000)
                              Scan sale: shop, item, amount  (rows=20000000)
                              Filter: i_brand = 7  (rows=100)
                                Scan dimension item: i_id, i_brand  (rows=100000)
                            Scan dimension shop: s_id, s_kind  (rows=5000)
                    """);
    }

    @Test
    void aFilteredSnowflakeIsJoinedBeforeItMeetsTheFacts() {
        assertThat(warehouse.shape(
                        "SELECT amount FROM sale JOIN shop ON s_id = shop JOIN region ON r_id = s_region WHERE"
                                + " r_name = 'North'"))
                .isEqualTo("""
                    Gather
                      Join map-side, inner: shop = s_id
                        Scan sale
                        Join map-side, inner: r_id = s_region
                          Filter: r_name = 'North'
                            Scan dimension region
                          Scan dimension shop
                    """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SELECT amount FROM shop LEFT JOIN sale ON shop = s_id                         | right
        SELECT amount FROM shop FULL JOIN sale ON shop = s_id                         | full
        SELECT s_id FROM shop WHERE s_id IN (SELECT shop FROM sale)                   | right semi
        SELECT s_id FROM shop WHERE NOT EXISTS (SELECT 1 FROM sale WHERE shop = s_id) | right anti
        """)
    void factsStayWhereTheyAreEvenIfTheDimensionIsKept(String sql, String kind) {
        assertThat(warehouse.shape(sql)).isEqualTo("""
            Gather
              Join map-side, %s: shop = s_id
                Scan sale
                Scan dimension shop
            """.formatted(kind));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"basket = b_id", "basket = b_id::numeric", "b_id IS NOT DISTINCT FROM basket AND b_day = amount"
            })
    void equalFragmentKeysOfOneFamilyMakeAJoinCoLocated(String condition) {
        assertThat(warehouse.shape("SELECT b_id, count(*) FROM basket JOIN sale ON " + condition + " GROUP BY b_id"))
                .startsWith("Gather\n  Aggregate by b_id: count(*)\n    Join co-located")
                .doesNotContain("Repartition", "Broadcast");
    }

    @Test
    void aFloatDoesNotHashAsTheIntegerItCameFrom() {
        assertThat(warehouse.shape("SELECT 1 FROM basket JOIN sale ON basket = b_id::float8"))
                .contains("Join reduce-side", "side's key is not a column of one table")
                .doesNotContain("Local with");
    }

    @Test
    void onlyTheSideThatIsNotFragmentedOnTheKeyMoves() {
        assertThat(warehouse.shape("SELECT b_id FROM basket JOIN visit ON v_day = b_day"))
                .isEqualTo("""
                    Gather
                      Join reduce-side, inner: v_day = b_day
                      | Why: basket is fragmented by (b_id)
                      | Local with: basket FRAGMENT BY (b_day)
                        Scan visit
                        Repartition by b_day
                          Scan basket
                    """);
    }

    @Test
    void aSmallSideIsBroadcastUnlessTheSettingForbidsIt() {
        String sql = "SELECT v_day FROM basket JOIN visit ON v_client = b_client WHERE b_day = 5";
        assertThat(warehouse.shape(sql)).contains("Join map-side", "Broadcast\n      Filter: b_day = 5");
        warehouse.limitBroadcasts(1000);
        assertThat(warehouse.shape(sql))
                .contains(
                        "Join reduce-side",
                        "Local with: visit FRAGMENT BY (v_client) and basket FRAGMENT BY (b_client)")
                .doesNotContain("Broadcast");
    }

    @Test
    void theRowOfAScalarSubqueryIsAlwaysBroadcast() {
        warehouse.limitBroadcasts(0);
        assertThat(warehouse.shape("SELECT item FROM sale WHERE amount > (SELECT avg(amount) FROM sale)"))
                .contains("Join map-side", "Broadcast");
    }

    @Test
    void dimensionsAloneAreJoinedOnTheNamingNode() {
        assertThat(warehouse.shape("SELECT r_name, count(*) FROM shop JOIN region ON r_id = s_region GROUP BY r_name"
                        + " ORDER BY 2 LIMIT 3"))
                .doesNotContain("Gather", "Broadcast", "Repartition");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8, 30})
    void tablesThatConditionsConnectAreNeverCrossJoined(int dimensions) {
        String from =
                IntStream.range(0, dimensions).mapToObj(i -> "region r" + i).collect(joining(", "));
        String where = IntStream.range(0, dimensions)
                .mapToObj(i -> "r%d.r_id = amount + %d AND r%d.r_name = 'x'".formatted(i, i, i))
                .collect(joining(" AND "));
        assertThat(warehouse.shape("SELECT count(*) FROM " + from + ", sale WHERE " + where))
                .doesNotContain("cross", "reduce-side");
    }
}
