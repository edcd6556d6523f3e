package dev.mart.server.planner;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// The work that the planner saves outside the choice of joins. The `.test` files check that the answers stay right.
class RewriteTest {
    private final Warehouse warehouse = new Warehouse();

    @Test
    void anOrOverTwoTablesGivesAKeyAndAFilterForEach() {
        assertThat(warehouse.shape("""
            SELECT shop FROM sale, item
            WHERE (i_id = item AND i_brand = 1 AND amount < 5) OR (item = i_id AND i_brand = 2 AND amount > 400)\
            """))
                .contains(
                        "inner: item = i_id AND (", "Filter: amount < 5 OR amount > 400", "Filter: i_brand IN (1, 2)");
    }

    @Test
    void aFilterMakesAnOuterJoinInnerAndCrossesItsKey() {
        assertThat(warehouse.shape(
                        "SELECT item FROM basket LEFT JOIN sale ON basket = b_id WHERE b_id = 5 AND amount > 0"))
                .contains("co-located, inner", "Filter: amount > 0 AND basket = 5", "Filter: b_id = 5");
    }

    @Test
    void aFilterOnAKeyGoesBelowGroupingsWindowsAndUnions() {
        assertThat(warehouse.shape("""
            SELECT * FROM (SELECT day, n, rank() OVER (PARTITION BY day ORDER BY n) FROM (
              SELECT day, count(*) AS n FROM (SELECT b_day FROM basket UNION ALL SELECT v_day FROM visit) u (day)
              GROUP BY day) g) w
            WHERE day = 9\
            """))
                .containsPattern("Filter: b_day = 9\n +Scan basket")
                .containsPattern("Filter: v_day = 9\n +Scan visit");
    }

    @Test
    void keysThatOthersDetermineAreLookedUpAfterGrouping() {
        assertThat(warehouse.shape("""
            SELECT s_id, s_kind, r_name, sum(amount) FROM sale, shop, region
            WHERE s_id = shop AND r_id = s_region GROUP BY r_name, s_id, s_kind\
            """))
                .contains("Aggregate by shop.s_id: sum(amount)", "Scan dimension region as region_1");
    }

    @Test
    void theRightSideOfALeftJoinIsGroupedFirstIfEachLeftRowIsAGroup() {
        String query = "SELECT count(amount) FROM item LEFT JOIN sale ON item = i_id GROUP BY ";
        assertThat(warehouse.shape(query + "i_id"))
                .containsPattern("Aggregate by item: count\\(amount\\)\n +Scan sale");
        assertThat(warehouse.shape(query + "i_brand")).doesNotContain("Aggregate by item");
    }

    @Test
    void workersDoNotSortForALimitThatKeepsMostRows() {
        String query = "SELECT amount FROM sale ORDER BY amount LIMIT 10 OFFSET ";
        assertThat(warehouse.shape(query + 1000)).contains("Limit on each worker");
        assertThat(warehouse.shape(query + 9_000_000)).doesNotContain("Limit on each worker");
    }

    @Test
    void aVolatileFilterStaysAboveTheJoin() {
        assertThat(warehouse.shape(
                        "SELECT amount FROM sale JOIN shop ON s_id = shop WHERE s_kind > random() AND s_region = 1"))
                .containsPattern("random\\(\\)\n +Join map-side")
                .contains("Filter: s_region = 1");
    }

    @Test
    void unreadLeftJoinsAndUnseenSortsAreDropped() {
        assertThat(warehouse.shape(
                        "SELECT sum(amount) FROM (SELECT * FROM sale LEFT JOIN shop ON s_id = shop ORDER BY item) v"))
                .doesNotContain("Join", "Sort");
    }

    @Test
    void aCorrelatedAggregateComputesOnlyTheGroupsOfAFilteredDimension() {
        assertThat(warehouse.shape("""
            SELECT shop FROM sale JOIN item ON i_id = item
            WHERE i_brand = 7 AND amount > (SELECT min(amount) FROM sale WHERE item = i_id)\
            """))
                .containsPattern("Aggregate by sale_1.item: min\\(sale_1.amount\\)\n +Join map-side, semi");
    }

    @Test
    void aFewOuterRowsPickOutTheirPartnersBeforeThoseAreSorted() {
        assertThat(warehouse.shape("""
            SELECT * FROM (SELECT * FROM basket ORDER BY b_day LIMIT 5) b,
              LATERAL (SELECT v_day FROM visit WHERE v_client = b_client ORDER BY v_day LIMIT 2) v\
            """))
                .containsPattern("Join map-side, inner: v_client = b_client\n +Scan visit")
                .containsOnlyOnce("Scan basket");
    }

    @Test
    void notInNeedsOneJoinIfNothingCanBeNull() {
        assertThat(warehouse.shape("SELECT b_day FROM basket WHERE b_id NOT IN (SELECT basket FROM sale)"))
                .containsOnlyOnce("Join")
                .contains("co-located");
    }

    @Test
    void anInequalityWithAnyIsATestAgainstOneExtreme() {
        assertThat(warehouse.shape("SELECT b_id FROM basket WHERE b_day > ANY (SELECT v_day FROM visit)"))
                .contains("semi: b_day > min(min(v_day))");
    }

    @Test
    void manyGroupsAreFinishedOnTheWorkersAndOnlyTheirFirstRowsSent() {
        assertThat(warehouse.shape("SELECT v_client, count(*) FROM visit GROUP BY v_client ORDER BY 2 DESC LIMIT 5"))
                .isEqualTo("""
                    Limit: 5
                      Sort: sum(count(*)) DESC
                        Gather
                          Limit on each worker: 5
                            Sort: sum(count(*)) DESC
                              Aggregate by v_client: sum(count(*))
                                Repartition by v_client
                                  Aggregate by v_client: count(*)
                                    Scan visit
                    """);
    }

    @Test
    void aRollupIsMadeFromItsFinestGroups() {
        assertThat(warehouse.shape("SELECT shop, sum(amount) FROM sale GROUP BY ROLLUP (shop)"))
                .containsPattern("Grouping sets: \\(shop\\), \\(\\)\n +Aggregate by shop");
    }

    @Test
    void aWithQueryIsRunOnceIfItAggregatesAndCopiedIfFiltersCanEnterIt() {
        String sql = "WITH w AS (%s) SELECT * FROM w a JOIN w b USING (shop) WHERE a.amount = 3";
        assertThat(warehouse.shape(sql.formatted("SELECT shop, max(amount) AS amount FROM sale GROUP BY shop")))
                .containsOnlyOnce("Scan sale")
                .contains("Keep as #1", "Reread #1");
        assertThat(warehouse.shape(sql.formatted("SELECT shop, amount FROM sale")))
                .containsPattern("amount = 3\n +Scan sale");
    }

    @Test
    void plansAndExpressionsThatDoubleAtEachLevelStaySmall() {
        String withQueries = IntStream.range(0, 9)
                .mapToObj(i -> ", c%d AS (SELECT a.* FROM c%d a JOIN c%d b USING (s_id))".formatted(i + 1, i, i))
                .collect(joining("", "WITH c0 AS (SELECT * FROM shop)", " SELECT * FROM c9"));
        assertThat(warehouse.shape(withQueries).lines()).hasSizeLessThan(200);
        String doubled =
                "(SELECT x + x AS x FROM ".repeat(40) + "(SELECT s_id + amount AS x FROM sale) t" + ") t".repeat(40);
        assertThat(warehouse
                        .shape("SELECT (SELECT x FROM " + doubled + " WHERE x > 0) FROM shop")
                        .lines())
                .hasSizeLessThan(200);
    }
}
