package dev.mart.server.auth;

import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The password that Mart makes up for the first administrator when none is given.
public final class AdminPassword {
    public static final String USER = "admin";

    private static final Logger LOG = LoggerFactory.getLogger(AdminPassword.class);
    private static final int RANDOM_BYTES = 18;

    private AdminPassword() {}

    /// The file that holds the password, on one line.
    public static Path file(Path dataDirectory) {
        return dataDirectory.resolve("admin-password");
    }

    /// Makes a password and returns once it is safely in [#file], which only its owner can read.
    public static String generate(Path dataDirectory) {
        byte[] random = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(random);
        String password = Base64.getUrlEncoder().encodeToString(random);
        Path file = file(dataDirectory);
        try {
            Files.createDirectories(dataDirectory);
            Files.deleteIfExists(file);
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(file, password + "\n", WRITE, SYNC);
            try (FileChannel directory = FileChannel.open(dataDirectory)) {
                directory.force(true);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write the admin password to " + file + ": " + e.getMessage(), e);
        }
        LOG.info("Made a password for the user admin; it is in {}", file.toAbsolutePath());
        return password;
    }
}
