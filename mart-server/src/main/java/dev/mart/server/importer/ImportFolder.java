package dev.mart.server.importer;

import com.google.common.base.CharMatcher;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Finds files in the import folder, and nowhere else: links are never followed.
final class ImportFolder {
    private static final int MAX_FILES = 100_000;
    private static final CharMatcher WILDCARDS = CharMatcher.anyOf("*?[{\\");

    /// A file as it was when it was listed.
    ///
    /// @param name its path inside the folder
    record Entry(
            Path path,
            String name,
            long bytes,
            FileTime modified,
            @Nullable Object identity) {
        static Entry of(Path path, String name, BasicFileAttributes file) {
            return new Entry(path, name, file.size(), file.lastModifiedTime(), file.fileKey());
        }

        /// Fails if it has since been written to or replaced, or a link has been put in its path.
        void requireUnchanged() {
            try {
                if (!path.toRealPath().equals(path)
                        || !equals(of(path, name, Files.readAttributes(path, BasicFileAttributes.class)))) {
                    throw SqlError.of(SqlState.OBJECT_IN_USE, "file \"%s\" changed while it was being imported", name)
                            .hint("Write files under another name, and rename them when they are complete.");
                }
            } catch (IOException e) {
                throw unreadable(e);
            }
        }
    }

    private final @Nullable Path folder;

    ImportFolder(@Nullable Path folder) {
        this.folder = folder;
    }

    /// The ordinary files that match a glob, by name. Those whose names begin with a dot are taken for unfinished.
    List<Entry> list(String pattern) {
        if (folder == null) {
            throw SqlError.of(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "this naming node has no import folder")
                    .hint("Start it with --import-folder.");
        }
        try {
            Path root = folder.toRealPath();
            int wildcard = WILDCARDS.indexIn(pattern);
            int plain = pattern.lastIndexOf('/', wildcard < 0 ? pattern.length() : wildcard) + 1;
            Path start = root.resolve(pattern.substring(0, plain));
            if (!start.startsWith(root) || !start.toRealPath().equals(start)) {
                throw SqlError.of(
                        SqlState.INSUFFICIENT_PRIVILEGE,
                        "\"%s\" leads through a link, or out of the import folder",
                        pattern);
            }
            int depth = pattern.contains("**")
                    ? Integer.MAX_VALUE
                    : CharMatcher.is('/').countIn(pattern.substring(plain)) + 1;
            return walk(root, start, depth, root.getFileSystem().getPathMatcher("glob:" + pattern));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static List<Entry> walk(Path root, Path start, int depth, PathMatcher matcher) throws IOException {
        List<Entry> found = new ArrayList<>();
        Files.walkFileTree(start, Set.of(), depth, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes file) {
                Path name = root.relativize(path);
                if (file.isRegularFile() && matcher.matches(name) && !("/" + name).contains("/.")) {
                    found.add(Entry.of(path, name.toString(), file));
                }
                if (found.size() > MAX_FILES) {
                    throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "more than %d files match", MAX_FILES)
                            .hint("Move away those that have been imported.");
                }
                return FileVisitResult.CONTINUE;
            }

            // A file that is being written may be renamed between the listing and the look at it.
            @Override
            public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
                return failure instanceof NoSuchFileException
                        ? FileVisitResult.CONTINUE
                        : super.visitFileFailed(path, failure);
            }
        });
        found.sort(Comparator.comparing(Entry::name));
        return found;
    }

    static SqlError unreadable(IOException cause) {
        return SqlError.of(SqlState.IO_ERROR, "could not read the import folder: %s", cause)
                .causedBy(cause);
    }
}
