package dev.mart.engine.window;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Frame;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Window;
import dev.mart.common.plan.WindowCall;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.sort.Sorter;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Runs a [Window]: sorts the input, and lets each lane compute the functions for one span after another.
/// `constants` gives the value of an expression that reads no column.
public record WindowSource(Source input, Window window, Function<Expression, Value> constants, Workspace workspace)
        implements Source {
    @Override
    public void run(Supplier<Sink> sinks) {
        List<SqlType> types = window.input().types();
        List<Function<Span, WindowFunction>> functions =
                window.calls().stream().map(this::prepare).toList();
        List<Sort.Key> partition = window.partition().stream()
                .map(column -> new Sort.Key(column, false, false))
                .toList();
        List<Sort.Key> keys =
                Stream.concat(partition.stream(), window.order().stream()).toList();
        try (Sorter sorter = new Sorter(types, keys, workspace)) {
            input.run(sorter::newSink);
            boolean needsPeers = window.calls().stream().anyMatch(WindowSource::needsPeers);
            Spans spans = new Spans(sorter.sorted(), partition, needsPeers ? window.order() : List.of(), workspace);
            int lanes = sorter.rows() > (long) Span.USUAL_BATCHES * workspace.batchRows() && !partition.isEmpty()
                    ? workspace.lanes()
                    : 1;
            Lanes.run(lanes, workspace.cancellation(), _ -> runLane(spans, functions, sinks.get()));
        }
    }

    private static boolean needsPeers(WindowCall call) {
        boolean byFrame = call.frame().unit() != Frame.Unit.ROWS
                || call.frame().exclusion() == Frame.Exclusion.GROUP
                || call.frame().exclusion() == Frame.Exclusion.TIES;
        return switch (call) {
            case WindowCall.Aggregated _ -> byFrame;
            case WindowCall.Positional positional ->
                switch (positional.kind()) {
                    case ROW_NUMBER, NTILE, LAG, LEAD -> false;
                    case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> true;
                    case FIRST_VALUE, NTH_VALUE, LAST_VALUE -> byFrame;
                };
        };
    }

    private void runLane(Spans spans, List<Function<Span, WindowFunction>> functions, Sink sink) {
        for (Span next = spans.next(); next != null; next = spans.next()) {
            try (Span span = next) {
                if (!compute(
                        span,
                        spans.findsPeers(),
                        functions.stream().map(function -> function.apply(span)).toList(),
                        sink)) {
                    spans.stop();
                }
            }
        }
        sink.finish();
    }

    private boolean compute(Span span, boolean findsPeers, List<WindowFunction> functions, Sink sink) {
        Extents.Finder partitions = new Extents.Finder(span, Page::partitionNumbers);
        Extents.Finder peers = new Extents.Finder(span, Page::peerNumbers);
        for (int index = 0; index < span.pageCount(); index++) {
            workspace.checkpoint();
            Page page = span.page(index);
            Extents partitionsOfPage = partitions.of(page);
            Extents peersOfPage = findsPeers ? peers.of(page) : partitionsOfPage;
            List<Vector> results = functions.stream()
                    .map(function -> function.compute(page, partitionsOfPage, peersOfPage))
                    .toList();
            if (!sink.accept(page.rows().beside(new Batch(results, page.size())))) {
                return false;
            }
        }
        return true;
    }

    private Function<Span, WindowFunction> prepare(WindowCall call) {
        Function<Span, Frames> frames = Frames.prepare(call.frame(), window, constants);
        return span -> switch (call) {
            case WindowCall.Aggregated aggregated -> new FrameAggregate(aggregated.call(), frames.apply(span), span);
            case WindowCall.Positional(var kind, var arguments, var _, var _) ->
                switch (kind) {
                    case ROW_NUMBER -> Ranking::rowNumber;
                    case RANK -> Ranking::rank;
                    case DENSE_RANK -> Ranking.denseRank(span);
                    case PERCENT_RANK -> Ranking::percentRank;
                    case CUME_DIST -> Ranking::cumeDist;
                    case NTILE -> Ranking.ntile(span, arguments.getFirst());
                    case LAG -> Navigation.shift(span, arguments, -1);
                    case LEAD -> Navigation.shift(span, arguments, 1);
                    case FIRST_VALUE, NTH_VALUE -> Navigation.nthValue(span, arguments, frames.apply(span));
                    case LAST_VALUE -> Navigation.lastValue(span, arguments.getFirst(), frames.apply(span));
                };
        };
    }
}
