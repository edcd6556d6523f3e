package dev.mart.server.auth;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;

/// Writes small files that only their owner can read, and that a crash leaves either whole or as they were.
public final class PrivateFile {
    private static final int SECRET_BYTES = 18;

    private PrivateFile() {}

    public static void write(Path file, String text) throws IOException {
        Path folder =
                Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        // A temporary file is made with mode 0600.
        Path draft = Files.createTempFile(folder, ".", ".draft");
        Files.writeString(draft, text, WRITE, SYNC);
        Files.move(draft, file, ATOMIC_MOVE);
        try (FileChannel directory = FileChannel.open(folder)) {
            directory.force(true);
        }
    }

    /// Makes up a secret, and returns it once it is safely in `file`, on one line.
    public static String writeRandomSecret(Path file) throws IOException {
        byte[] random = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(random);
        String secret = Base64.getUrlEncoder().encodeToString(random);
        write(file, secret + "\n");
        return secret;
    }
}
