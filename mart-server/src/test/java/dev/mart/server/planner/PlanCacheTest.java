package dev.mart.server.planner;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.type.Value;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlanCacheTest {
    private static final String STAR =
            "SELECT sum(amount) FROM sale JOIN item ON i_id = item WHERE i_brand = %d AND amount < %d";
    private static final String TWO_FACTS =
            "SELECT count(*) FROM basket JOIN visit ON v_client = b_client WHERE b_day <= %d";

    private final Warehouse warehouse = new Warehouse();

    @Test
    void statementsThatDifferInComparedLiteralsShareAPlan() {
        QueryPlan first = warehouse.plan(STAR.formatted(7, 100));
        QueryPlan second = warehouse.plan(STAR.formatted(8, 3));
        assertThat(second.root()).isSameAs(first.root());
        assertThat(second.parameters()).containsExactly(Value.of(8), Value.of(3));
    }

    @Test
    void ddlAndSettingsCallForANewPlan() {
        PlanNode first = starPlan();
        warehouse.create("CREATE TABLE other (id INTEGER)", 1, 1);
        PlanNode second = starPlan();
        warehouse.limitBroadcasts(0);
        assertThat(second).isNotSameAs(first).isNotSameAs(starPlan());
    }

    @Test
    void onlyALargeLoadCallsForANewPlan() {
        PlanNode first = starPlan();
        warehouse.load("sale", 5_000_000);
        assertThat(starPlan()).isSameAs(first);
        warehouse.load("sale", 50_000_000);
        assertThat(starPlan()).isNotSameAs(first);
    }

    @Test
    void aBroadcastIsNotReusedForALiteralThatKeepsFarMoreRows() {
        assertThat(warehouse.shape(TWO_FACTS.formatted(3))).contains("Broadcast");
        assertThat(warehouse.shape(TWO_FACTS.formatted(1900))).doesNotContain("Broadcast");
    }

    @Test
    void aSubplanThatIsUsedTwiceBecomesTwo() {
        PlanNode plan = warehouse
                .plan("WITH s AS (SELECT * FROM sale) SELECT * FROM s UNION ALL SELECT * FROM s")
                .root();
        Set<PlanNode> seen = Sets.newIdentityHashSet();
        assertThat(Plans.nodes(plan).filter(node -> !seen.add(node))).isEmpty();
    }

    private PlanNode starPlan() {
        return warehouse.plan(STAR.formatted(7, 100)).root();
    }
}
