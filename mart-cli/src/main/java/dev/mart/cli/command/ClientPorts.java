package dev.mart.cli.command;

import dev.mart.cli.client.ClientSettings;
import picocli.CommandLine.Option;

/// The flags for the ports at which clients reach a naming node.
final class ClientPorts {
    @Option(
            names = "--sql-port",
            paramLabel = "PORT",
            order = 50,
            description = "For PostgreSQL clients; 0 picks a free one. Default: 5433.")
    int sql = ClientSettings.DEFAULT_SQL_PORT;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            order = 51,
            description = "For the web console, the REST API and /health. Default: 8433.")
    int http = ClientSettings.DEFAULT_HTTP_PORT;
}
