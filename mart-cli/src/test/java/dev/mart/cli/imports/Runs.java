package dev.mart.cli.imports;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Ascii;
import dev.mart.cli.testing.TestCluster;
import dev.mart.server.catalog.ImportInfo;
import dev.mart.server.catalog.ImportRun;
import dev.mart.server.imports.Imports;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/// What the tests of imports share.
final class Runs {
    private Runs() {}

    /// Runs an import, and gives the rows that it added or changed.
    static long run(TestCluster cluster, String name) {
        return cluster.execute("RUN IMPORT " + name);
    }

    /// Each run as `cause|state`, from the oldest to the newest.
    static List<String> history(TestCluster cluster, String name) {
        return imports(cluster).get(name).runs().reversed().stream()
                .map(run -> Ascii.toLowerCase(run.cause() + "|" + run.state()))
                .toList();
    }

    static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    static void awaitIdle(TestCluster cluster) {
        until(() -> imports(cluster).all().stream()
                .flatMap(info -> info.runs().stream())
                .allMatch(ImportRun::hasEnded));
    }

    static void onStep(TestCluster cluster, Consumer<String> listener) {
        cluster.nodes().naming().importer().onStep(listener);
    }

    static void dropAll(TestCluster cluster) {
        onStep(cluster, _ -> {});
        Imports imports = imports(cluster);
        for (ImportInfo info : imports.all()) {
            imports.setPaused(info.name(), true);
            imports.cancel(info.name());
            awaitIdle(cluster);
            imports.drop(info.name());
        }
    }

    private static Imports imports(TestCluster cluster) {
        return cluster.nodes().naming().sessions().imports();
    }
}
