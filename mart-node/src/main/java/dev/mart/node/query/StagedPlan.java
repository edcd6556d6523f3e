package dev.mart.node.query;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Reread;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Shared;
import dev.mart.common.rpc.RecordCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A plan cut into stages at its exchanges and shared nodes. Nodes are numbered in preorder, the same everywhere.
public final class StagedPlan {
    private final List<PlanNode> nodes;
    private final IdentityHashMap<PlanNode, Integer> numbers = new IdentityHashMap<>();
    private final List<Stage> stages = new ArrayList<>();
    private final IdentityHashMap<PlanNode, Stage> producers = new IdentityHashMap<>();
    private final Map<Integer, Boolean> sharedOnWorkers = new HashMap<>();
    private final Supplier<byte[]> encoded;

    private StagedPlan(List<PlanNode> nodes) {
        this.nodes = nodes;
        nodes.forEach(node -> numbers.put(node, numbers.size()));
        cut(nodes.getFirst(), null, false);
        checkArgument(!stages.getFirst().distributed(), "the plan does not gather its result");
        encoded = Suppliers.memoize(() -> encode(nodes.getFirst()));
    }

    public static StagedPlan of(PlanNode root) {
        List<PlanNode> nodes = preorder(root);
        Set<PlanNode> distinct = Sets.newIdentityHashSet();
        // Tasks tell nodes apart by identity, so a subtree that is used twice must be copied.
        return nodes.stream().allMatch(distinct::add) ? new StagedPlan(nodes) : decode(encode(root));
    }

    static StagedPlan decode(byte[] bytes) {
        return new StagedPlan(preorder(RecordCodec.decode(PlanNode.class, List.of(bytes))));
    }

    /// The nodes of any plan, in the order of their numbers.
    public static List<PlanNode> preorder(PlanNode root) {
        return ImmutableList.copyOf(
                Traverser.<PlanNode>forTree(PlanNode::inputs).depthFirstPreOrder(root));
    }

    public byte[] encoded() {
        return encoded.get();
    }

    public List<PlanNode> nodes() {
        return nodes;
    }

    /// `node` must be one of [#nodes] itself.
    public int numberOf(PlanNode node) {
        return requireNonNull(numbers.get(node));
    }

    public boolean needsWorkers() {
        return distributedStages() > 0;
    }

    /// The stage that gives the result comes first.
    List<Stage> stages() {
        return stages;
    }

    Stage producerOf(Exchange exchange) {
        return requireNonNull(producers.get(exchange));
    }

    long distributedStages() {
        return stages.stream().filter(Stage::distributed).count();
    }

    private void cut(PlanNode root, @Nullable PlanNode output, boolean consumerDistributed) {
        Stage stage = new Stage(membersOf(root), output, isDistributed(root), consumerDistributed);
        stages.add(stage);
        if (output != null) {
            producers.put(output, stage);
        }
        for (PlanNode node : stage.nodes()) {
            checkArgument(
                    !(stage.distributed()
                            && node instanceof Exchange exchange
                            && exchange.kind() == Exchange.Kind.GATHER),
                    "a stage on the workers reads gathered rows");
            if (endsStage(node)) {
                cut(node.inputs().getFirst(), node, stage.distributed());
            }
        }
    }

    private boolean isDistributed(PlanNode root) {
        return membersOf(root).stream().anyMatch(node -> switch (node) {
            case Scan scan -> !scan.dimension();
            case Exchange exchange -> exchange.kind() == Exchange.Kind.REPARTITION;
            case Shared shared -> isOnWorkers(shared.id());
            case Reread reread -> isOnWorkers(reread.id());
            default -> false;
        });
    }

    private boolean isOnWorkers(int sharedId) {
        if (!sharedOnWorkers.containsKey(sharedId)) {
            PlanNode shared = Iterables.find(nodes, node -> node instanceof Shared(int id, var _) && id == sharedId);
            sharedOnWorkers.put(sharedId, isDistributed(shared.inputs().getFirst()));
        }
        return requireNonNull(sharedOnWorkers.get(sharedId));
    }

    private static List<PlanNode> membersOf(PlanNode root) {
        return ImmutableList.copyOf(Traverser.<PlanNode>forTree(node -> endsStage(node) ? List.of() : node.inputs())
                .depthFirstPreOrder(root));
    }

    private static boolean endsStage(PlanNode node) {
        return node instanceof Exchange || node instanceof Shared;
    }

    private static byte[] encode(PlanNode root) {
        return Iterables.getOnlyElement(RecordCodec.encode(PlanNode.class, root));
    }
}
