package dev.mart.server.backup;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.SegmentData;
import dev.mart.common.message.SegmentId;
import dev.mart.server.catalog.Znodes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/// The files of a backup, which docs/formats.md describes. Each ends in a checksum, and appears whole or not at all.
final class BackupFolder {
    private static final String MANIFEST = "catalog";
    private static final String PARTS = "parts";
    private static final int MAGIC = 0x4D424B31; // "MBK1"

    /// Whatever else is in a folder is somebody's own, and a backup would delete it or take its name.
    private static final Pattern OWN_NAMES = Pattern.compile("catalog(\\.partial)?|parts|node\\.lock");

    private static final Pattern PART_NAMES = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private final Path folder;

    BackupFolder(Path folder) {
        this.folder = folder;
    }

    /// Makes the folder, readable only by its owner, or checks that it holds nothing but a backup.
    void prepare() throws IOException {
        if (!holdsOnly(folder, OWN_NAMES) || !holdsOnly(folder.resolve(PARTS), PART_NAMES)) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "folder \"%s\" is neither empty nor a backup", folder);
        }
        if (!Files.isDirectory(folder.resolve(PARTS))) {
            Files.createDirectories(folder.resolve(PARTS));
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
    }

    private static boolean holdsOnly(Path folder, Pattern names) throws IOException {
        return !Files.exists(folder)
                || (Files.isDirectory(folder)
                        && MoreFiles.listFiles(folder).stream()
                                .allMatch(file -> names.matcher(String.valueOf(file.getFileName()))
                                        .matches()));
    }

    Optional<Manifest> readManifest() throws IOException {
        Path file = folder.resolve(MANIFEST);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        Manifest manifest = Znodes.decode(file.toString(), read(file).getFirst(), Manifest.class);
        if (manifest.format() != Manifest.FORMAT) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "the backup has format %d, but this version of Mart reads format %d",
                    manifest.format(),
                    Manifest.FORMAT);
        }
        return Optional.of(manifest);
    }

    /// Switches the backup to `manifest`, whose segments must all have been written, and deletes all others.
    void complete(Manifest manifest) throws IOException {
        Set<Path> needed =
                manifest.parts().stream().map(part -> folderOf(part.id())).collect(Collectors.toSet());
        for (Path part : needed) {
            sync(part);
        }
        sync(folder.resolve(PARTS));
        write(folder.resolve(MANIFEST), List.of(Znodes.encode(manifest)));
        sync(folder);
        for (Path part : MoreFiles.listFiles(folder.resolve(PARTS))) {
            if (!needed.contains(part)) {
                MoreFiles.deleteRecursively(part, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
    }

    /// Whether an earlier backup left a sound copy of the segment.
    boolean has(SegmentId id) throws IOException {
        return Files.exists(fileOf(id)) && isSound(Files.readAllBytes(fileOf(id)));
    }

    void write(SegmentData segment) throws IOException {
        Files.createDirectories(folderOf(segment.id().part()));
        write(
                fileOf(segment.id()),
                ImmutableList.<byte[]>builder()
                        .add(segment.header())
                        .addAll(segment.blocks())
                        .build());
    }

    SegmentData read(SegmentId id) throws IOException {
        List<byte[]> pieces = read(fileOf(id));
        return new SegmentData(id, pieces.getFirst(), pieces.subList(1, pieces.size()));
    }

    private Path folderOf(UUID part) {
        return folder.resolve(PARTS).resolve(part.toString());
    }

    private Path fileOf(SegmentId id) {
        return folderOf(id.part()).resolve(id.fragment() + "-" + id.index());
    }

    private static void write(Path file, List<byte[]> pieces) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(2 * Integer.BYTES
                + pieces.stream()
                        .mapToInt(piece -> Integer.BYTES + piece.length)
                        .sum());
        bytes.putInt(MAGIC);
        pieces.forEach(piece -> bytes.putInt(piece.length).put(piece));
        bytes.putInt(checksum(bytes.array()));
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        Files.write(partial, bytes.array());
        sync(partial);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static List<byte[]> read(Path file) throws IOException {
        byte[] content = Files.readAllBytes(file);
        if (!isSound(content)) {
            throw SqlError.of(SqlState.DATA_CORRUPTED, "backup file \"%s\" is damaged", file);
        }
        ByteBuffer bytes = ByteBuffer.wrap(content, Integer.BYTES, content.length - 2 * Integer.BYTES);
        List<byte[]> pieces = new ArrayList<>();
        while (bytes.hasRemaining()) {
            pieces.add(new byte[bytes.getInt()]);
            bytes.get(pieces.getLast());
        }
        return pieces;
    }

    private static boolean isSound(byte[] content) {
        ByteBuffer bytes = ByteBuffer.wrap(content);
        return content.length > 2 * Integer.BYTES
                && bytes.getInt(0) == MAGIC
                && bytes.getInt(content.length - Integer.BYTES) == checksum(content);
    }

    /// Covers all but the last four bytes, where it is kept.
    private static int checksum(byte[] content) {
        CRC32C crc = new CRC32C();
        crc.update(content, 0, content.length - Integer.BYTES);
        return (int) crc.getValue();
    }

    private static void sync(Path fileOrFolder) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrFolder)) {
            channel.force(true);
        }
    }
}
