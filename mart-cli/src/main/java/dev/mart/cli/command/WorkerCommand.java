package dev.mart.cli.command;

import com.google.common.io.Closer;
import dev.mart.node.Worker;
import dev.mart.server.cluster.WorkerNode;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// `mart worker`.
@Command(name = "worker", description = "Run a worker, which stores rows and runs tasks. Needs MART_CLUSTER_SECRET.")
public final class WorkerCommand extends ServerCommand {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            required = true,
            description = "The data folder, which is the worker's identity.")
    Path data;

    @Option(
            names = "--zookeeper",
            paramLabel = "HOSTS",
            required = true,
            description = "ZooKeeper's servers, as host:port,...")
    String zooKeeper;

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
        WorkerNode node = WorkerNode.start(nodeOptions(data, port), zooKeeper, join);
        resources.register(node::close);
        Worker worker = node.worker();
        return "Worker %s is ready at %s".formatted(worker.id(), display(worker.port()));
    }
}
