import com.palantir.javaformat.java.Main;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Runs the formatter, which takes files but no folders, over every module. `check` lists unformatted files and
/// fails; `write` formats them.
final class Format {
    public static void main(String[] args) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("--palantir"));
        arguments.addAll(
                args[0].equals("write") ? List.of("--replace") : List.of("--dry-run", "--set-exit-if-changed"));
        try (Stream<Path> files = Files.walk(Path.of(""))) {
            files.filter(Format::isSource).map(Path::toString).forEach(arguments::add);
        }
        Main.main(arguments.toArray(String[]::new));
    }

    private static boolean isSource(Path file) {
        return file.toString().endsWith(".java")
                && (file.startsWith("config") || file.getName(1).toString().equals("src"));
    }
}
