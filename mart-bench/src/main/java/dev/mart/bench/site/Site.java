package dev.mart.bench.site;

import dev.mart.bench.workload.DataFiles;
import dev.mart.bench.workload.Workload;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/// Where a benchmark keeps its files, and which `mart` it runs.
public final class Site {
    @Option(
            names = "--folder",
            paramLabel = "DIR",
            description = "For generated files and Mart's data. Default: mart-bench in the temporary folder.")
    Path folder = Path.of(System.getProperty("java.io.tmpdir"), "mart-bench");

    @Option(names = "--launcher", paramLabel = "FILE", description = "The mart command. Default: this checkout's.")
    Path launcher = Path.of(System.getProperty("mart.launcher", "mart"));

    public Path folder() {
        return folder.toAbsolutePath();
    }

    public Path folder(Workload workload) {
        return folder().resolve(workload.name());
    }

    public DataFiles files(Workload workload) {
        return new DataFiles(workload, folder(workload).resolve("csv"));
    }

    public Path launcher() {
        return launcher;
    }
}
