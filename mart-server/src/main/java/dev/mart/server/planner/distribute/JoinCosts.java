package dev.mart.server.planner.distribute;

import com.google.common.collect.Iterables;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Join;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the cheapest way to run a join: which side is indexed, and which rows move. The choice of join order and the
/// placing of exchanges both ask here, so they agree. Costs are in units of one lookup in a dimension's index.
public final class JoinCosts {
    /// The cost of a row that a join gives.
    public static final double OUTPUT = 2;

    private static final double HASH_PROBE = 2;
    private static final double HASH_BUILD = 8;
    private static final double SEND = 15;

    /// Plans outlive changes to the cluster, so they are made for one of typical size.
    private static final double WORKERS = 3;

    /// The price of another stage. Repartitioning also opens a stream between every two workers.
    private static final double STAGE = 50_000;

    private final long broadcastMaxRows;

    /// One input. `resident` says that it is a dimension whose index can serve the join. The columns of both sides
    /// must be numbered apart.
    public record Side(Spread spread, double rows, boolean resident) {}

    /// The columns that an equality compares, as [Spread#hashedColumn] gives them.
    public record Pair(int left, int right) {
        Pair swapped() {
            return new Pair(right, left);
        }
    }

    /// What happens to an input before the join. `pairs` are the positions of the equalities to repartition by.
    public record Move(Exchange.@Nullable Kind kind, List<Integer> pairs) {
        static final Move STAY = new Move(null, List.of());
        static final Move GATHER = new Move(Exchange.Kind.GATHER, List.of());
        static final Move BROADCAST = new Move(Exchange.Kind.BROADCAST, List.of());

        static Move repartition(List<Integer> pairs) {
            return new Move(Exchange.Kind.REPARTITION, pairs);
        }
    }

    /// A way to run a join. If it is `swapped` the inputs change places, and `kind` is the one that this calls for.
    /// The `probe` side is then streamed past an index of the `build` side.
    public record Choice(
            boolean swapped,
            Join.Kind kind,
            Join.Strategy strategy,
            Move probe,
            Move build,
            Spread spread,
            double cost) {}

    public JoinCosts(long broadcastMaxRows) {
        this.broadcastMaxRows = broadcastMaxRows;
    }

    public Choice cheapest(Join.Kind kind, Side left, Side right, List<Pair> pairs) {
        List<Choice> choices = new ArrayList<>();
        new Attempt(false, kind, left, right, pairs, choices).tryAll();
        mirror(kind)
                .ifPresent(mirrored -> new Attempt(
                                true,
                                mirrored,
                                right,
                                left,
                                pairs.stream().map(Pair::swapped).toList(),
                                choices)
                        .tryAll());
        return Collections.min(choices, Comparator.comparingDouble(Choice::cost));
    }

    private static Optional<Join.Kind> mirror(Join.Kind kind) {
        return switch (kind) {
            case INNER, FULL -> Optional.of(kind);
            case LEFT -> Optional.of(Join.Kind.RIGHT);
            case RIGHT -> Optional.of(Join.Kind.LEFT);
            case SEMI -> Optional.of(Join.Kind.RIGHT_SEMI);
            case ANTI -> Optional.of(Join.Kind.RIGHT_ANTI);
            case RIGHT_SEMI, RIGHT_ANTI, MARK, SINGLE -> Optional.empty();
        };
    }

    /// The ways to run a join with a given side as the build side.
    private final class Attempt {
        private final boolean swapped;
        private final Join.Kind kind;
        private final Side probe;
        private final Side build;
        private final List<Pair> pairs;
        private final List<Choice> choices;

        Attempt(boolean swapped, Join.Kind kind, Side probe, Side build, List<Pair> pairs, List<Choice> choices) {
            this.swapped = swapped;
            this.kind = kind;
            this.probe = probe;
            this.build = build;
            this.pairs = pairs;
            this.choices = choices;
        }

        void tryAll() {
            boolean buildEverywhere = build.spread().equals(Spread.EVERYWHERE);
            // Tasks can only pool their matches if all number the build side's rows alike.
            boolean mayCopyBuild = !kind.tracksRightMatches();
            if (!probe.spread().isOnWorkers()) {
                if (!build.spread().isOnWorkers()) {
                    add(
                            Join.Strategy.MAP_SIDE,
                            Move.STAY,
                            Move.STAY,
                            buildEverywhere && mayCopyBuild ? probe.spread() : Spread.ONE_NODE);
                    return;
                }
                if (mayBroadcast()) {
                    add(Join.Strategy.MAP_SIDE, Move.STAY, Move.GATHER, Spread.ONE_NODE);
                }
            } else if (buildEverywhere && (mayCopyBuild || build.resident())) {
                add(Join.Strategy.MAP_SIDE, Move.STAY, Move.STAY, joined(probe.spread(), Spread.ANYHOW));
                return;
            } else if (mayCopyBuild && mayBroadcast()) {
                add(Join.Strategy.MAP_SIDE, Move.STAY, Move.BROADCAST, joined(probe.spread(), Spread.ANYHOW));
            }
            if (pairs.isEmpty()) {
                add(Join.Strategy.REDUCE_SIDE, gather(probe), gather(build), Spread.ONE_NODE);
            } else {
                tryByKey();
            }
        }

        private void tryByKey() {
            List<Set<Integer>> probeKey = probe.spread().key();
            List<Set<Integer>> buildKey = build.spread().key();
            if (probeKey.size() == buildKey.size()
                    && pairsFor(
                                    probeKey.size(),
                                    (at, pair) -> probeKey.get(at).contains(pair.left())
                                            && buildKey.get(at).contains(pair.right()))
                            .isPresent()) {
                add(Join.Strategy.CO_LOCATED, Move.STAY, Move.STAY, joined(probe.spread(), build.spread()));
                return;
            }
            pairsFor(probeKey.size(), (at, pair) -> probeKey.get(at).contains(pair.left()))
                    .ifPresent(by -> add(
                            Join.Strategy.REDUCE_SIDE,
                            Move.STAY,
                            Move.repartition(by),
                            joined(probe.spread(), spreadBy(by, Pair::right))));
            pairsFor(buildKey.size(), (at, pair) -> buildKey.get(at).contains(pair.right()))
                    .ifPresent(by -> add(
                            Join.Strategy.REDUCE_SIDE,
                            Move.repartition(by),
                            Move.STAY,
                            joined(spreadBy(by, Pair::left), build.spread())));
            List<Integer> all = Nodes.range(0, pairs.size());
            add(
                    Join.Strategy.REDUCE_SIDE,
                    Move.repartition(all),
                    Move.repartition(all),
                    joined(spreadBy(all, Pair::left), spreadBy(all, Pair::right)));
        }

        /// For each position of a fragment key, an equality that `fits` it, if the key has positions and all have
        /// one.
        private Optional<List<Integer>> pairsFor(int positions, BiPredicate<Integer, Pair> fits) {
            List<Integer> found = Nodes.range(0, positions).stream()
                    .map(at -> Iterables.indexOf(pairs, pair -> fits.test(at, pair)))
                    .toList();
            return found.isEmpty() || found.contains(-1) ? Optional.empty() : Optional.of(found);
        }

        private Spread spreadBy(List<Integer> positions, Function<Pair, Integer> column) {
            return Spread.by(positions.stream().map(pairs::get).map(column).toList());
        }

        /// A side that may be padded with NULLs says nothing of where a row is.
        private Spread joined(Spread probeSpread, Spread buildSpread) {
            return switch (kind) {
                case LEFT, SEMI, ANTI, MARK, SINGLE -> probeSpread;
                case RIGHT, RIGHT_SEMI, RIGHT_ANTI -> buildSpread;
                case FULL -> Spread.ANYHOW;
                case INNER ->
                    probeSpread.mapColumns(column -> Stream.concat(
                            Stream.of(column),
                            pairs.stream()
                                    .filter(pair -> pair.left() == column && pair.right() >= 0)
                                    .map(Pair::right)));
            };
        }

        /// One row, as from a scalar subquery, is never too many.
        private boolean mayBroadcast() {
            return build.rows() <= broadcastMaxRows
                    || (build.rows() <= 1 && !build.spread().isOnWorkers());
        }

        private static Move gather(Side side) {
            return side.spread().isOnWorkers() ? Move.GATHER : Move.STAY;
        }

        private void add(Join.Strategy strategy, Move probeMove, Move buildMove, Spread spread) {
            double copies = strategy == Join.Strategy.MAP_SIDE && spread.isOnWorkers() ? WORKERS : 1;
            double work;
            if (pairs.isEmpty()) {
                work = probe.rows() * build.rows() + build.rows() * HASH_BUILD * copies;
            } else if (build.resident() && buildMove.equals(Move.STAY)) {
                work = probe.rows();
            } else {
                work = probe.rows() * HASH_PROBE + build.rows() * HASH_BUILD * copies;
            }
            double cost = work + cost(probeMove, probe) + cost(buildMove, build);
            choices.add(new Choice(swapped, kind, strategy, probeMove, buildMove, spread, cost));
        }

        private static double cost(Move move, Side side) {
            return switch (move.kind()) {
                case null -> 0;
                // What is gathered goes on without the help of the workers, which costs as much as copying it to them.
                case GATHER, BROADCAST -> STAGE + side.rows() * SEND * WORKERS;
                case REPARTITION -> STAGE * WORKERS + side.rows() * SEND;
            };
        }
    }
}
