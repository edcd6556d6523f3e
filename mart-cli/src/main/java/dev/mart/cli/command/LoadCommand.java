package dev.mart.cli.command;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.io.Closer;
import dev.mart.cli.client.ClientSettings;
import dev.mart.cli.load.JdbcDestination;
import dev.mart.cli.load.LoadReporter;
import dev.mart.cli.load.RejectsFile;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.load.DataFile;
import dev.mart.server.load.FileLoader;
import dev.mart.server.load.LoadOptions;
import dev.mart.server.load.LoadResult;
import dev.mart.server.load.ReadOptions;
import dev.mart.server.load.TableName;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `mart load`.
@Command(
        name = "load",
        sortOptions = false,
        description = {
            "Load CSV, TSV, JSON Lines, Parquet or xlsx files into a table, all or nothing.",
            "A missing table is created to fit them. A file that was loaded before is skipped."
        })
public final class LoadCommand implements Callable<Integer> {
    private static final String STANDARD_INPUT = "-";

    @Spec
    CommandSpec spec;

    @Parameters(index = "0", paramLabel = "TABLE")
    String table;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Text may be gzipped. - is standard input.")
    List<Path> paths;

    @Option(names = "--dimension", description = "Create the table as a dimension, held whole on every node.")
    boolean dimension;

    @Option(names = "--fragment-by", paramLabel = "COLS", description = "Create the table fragmented by these columns.")
    @Nullable
    String fragmentBy;

    @Option(
            names = "--type",
            paramLabel = "COL=TYPE",
            description = "Create this column with this type. May be repeated.")
    List<String> types = new ArrayList<>();

    @Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "Write bad rows to this CSV file, and load the others.")
    @Nullable
    Path rejects;

    @Option(names = "--ignore-extra", description = "Leave out the columns that the table lacks.")
    boolean ignoreExtra;

    @Option(
            names = "--label",
            paramLabel = "TEXT",
            description = "Skip the load if one with this label was made before, whatever its files held.")
    @Nullable
    String label;

    @Option(names = "--no-label", description = "Load the files even if they were loaded before.")
    boolean noLabel;

    @Option(
            names = "--format",
            paramLabel = "csv|jsonl|parquet|xlsx",
            description = "By default, told from the content.")
    @Nullable
    String format;

    @Option(names = "--encoding", paramLabel = "NAME", description = "Of text files; UTF-8 by default.")
    @Nullable
    String encoding;

    @Option(names = "--delimiter", paramLabel = "CHAR", description = "By default, whichever of tab ; | , fits.")
    @Nullable
    String delimiter;

    @Option(names = "--decimal", paramLabel = "point|comma", description = "The decimal mark.")
    @Nullable
    String decimal;

    @Option(names = "--date-order", paramLabel = "dmy|mdy", description = "How to read 01/02/2024.")
    @Nullable
    String dateOrder;

    @Option(names = "--null", paramLabel = "TEXT", description = "A value that stands for NULL in every column.")
    @Nullable
    String nullText;

    @Option(names = "--header-line", paramLabel = "N", description = "The line with the columns' names; 0 for none.")
    @Nullable
    String headerLine;

    @Option(names = "--footer", paramLabel = "N", description = "The number of rows to leave out at the end.")
    @Nullable
    String footer;

    @Option(names = "--sheet", paramLabel = "NAME", description = "The sheet of a workbook.")
    @Nullable
    String sheet;

    @Override
    public Integer call() throws IOException, SQLException {
        Map<String, String> options = options();
        ReadOptions reading;
        LoadOptions loading;
        TableName name;
        try {
            reading = ReadOptions.of(options);
            loading = LoadOptions.of(options);
            name = TableName.parse(table);
        } catch (SqlError e) {
            throw new picocli.CommandLine.ParameterException(spec.commandLine(), e.getMessage(), e);
        }
        LoadResult result;
        try (Closer copies = Closer.create();
                Connection connection = ClientSettings.from(System.getenv()).connect()) {
            List<DataFile> files = new ArrayList<>();
            for (Path path : paths) {
                files.add(open(path, reading, copies));
            }
            connection.setAutoCommit(false);
            // The rejected rows are safely written before the others are committed.
            try (RejectsFile rejected = rejects == null ? null : new RejectsFile(rejects);
                    LoadReporter reporter = new LoadReporter(spec.commandLine().getErr(), rejected)) {
                result = new FileLoader(new JdbcDestination(connection), loading, reporter).load(name, files);
            }
            connection.commit();
        } catch (OutOfMemoryError e) {
            throw SqlError.of(
                            SqlState.OUT_OF_MEMORY,
                            "the files need more than %d MB of memory to read",
                            Runtime.getRuntime().maxMemory() >> 20)
                    .hint("Set MART_LOAD_MEMORY to a larger size, such as 4g.")
                    .causedBy(e);
        }
        print(name, result);
        return 0;
    }

    /// The options by the names that the loader knows, which are those of the flags.
    private Map<String, String> options() {
        Map<String, String> options = new HashMap<>();
        for (String name : Iterables.concat(ReadOptions.NAMES, LoadOptions.NAMES)) {
            Object value = spec.findOption("--" + name).getValue();
            if (value != null) {
                options.put(
                        name, value instanceof List<?> values ? Joiner.on(';').join(values) : value.toString());
            }
        }
        return options;
    }

    /// A file is read more than once, so a pipe is first copied to a temporary file.
    private DataFile open(Path path, ReadOptions options, Closer copies) throws IOException {
        boolean standardInput = path.toString().equals(STANDARD_INPUT);
        if (!standardInput
                && !Files.readAttributes(path, BasicFileAttributes.class).isOther()) {
            checkArgument(
                    rejects == null || !Files.exists(rejects) || !Files.isSameFile(rejects, path),
                    "--rejects would overwrite %s",
                    path);
            return new DataFile(path, path.toString(), options);
        }
        Path copy = Files.createTempFile("mart-load", null);
        copy.toFile().deleteOnExit();
        copies.register(() -> Files.deleteIfExists(copy));
        try (OutputStream out = Files.newOutputStream(copy)) {
            (standardInput ? System.in : copies.register(new FileInputStream(path.toFile()))).transferTo(out);
        }
        return new DataFile(copy, standardInput ? "stdin" : path.toString(), options);
    }

    private void print(TableName name, LoadResult result) {
        PrintWriter out = spec.commandLine().getOut();
        if (result.ddl() != null) {
            out.println(result.ddl() + ";");
        }
        result.skipped().forEach(file -> out.println("Skipped " + file + ", which was loaded before."));
        out.println("Loaded " + rows(result.rows()) + " into " + name + ".");
        if (result.rejectedRows() > 0) {
            out.println("Rejected " + rows(result.rejectedRows()) + "; see " + rejects + ".");
        }
    }

    private static String rows(long count) {
        return String.format(Locale.ROOT, count == 1 ? "%,d row" : "%,d rows", count);
    }
}
