package dev.mart.cli.command;

import com.google.common.io.Closer;
import dev.mart.common.rpc.TlsOptions;
import dev.mart.engine.scan.ScanWarmUp;
import dev.mart.node.Worker;
import dev.mart.server.cluster.WorkerNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `mart worker`.
@Command(name = "worker", description = "Run a worker, which stores rows and runs tasks. Needs MART_CLUSTER_SECRET.")
public final class WorkerCommand extends ServerCommand {
    @Mixin
    NodeFlags node = new NodeFlags();

    @Option(
            names = "--port",
            paramLabel = "PORT",
            required = true,
            description = "The port that other nodes connect to.")
    int port;

    @Option(names = "--join", description = "Ask for a share of the data, rather than wait to be added.")
    boolean join;

    @Override
    String start(Closer resources) {
        ScanWarmUp.start();
        WorkerNode started =
                WorkerNode.start(node.options(address(port)).with(TlsOptions.of(tls)), node.zooKeeper, join);
        resources.register(started::close);
        Worker worker = started.worker();
        return "Worker %s is ready at %s".formatted(worker.id(), display(worker.port()));
    }
}
