package dev.mart.server.auth;

import dev.mart.common.catalog.Role;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The password that Mart makes up for the first administrator when none is given.
public final class AdminPassword {
    public static final String USER = Role.ADMIN;

    private static final Logger LOG = LoggerFactory.getLogger(AdminPassword.class);

    private AdminPassword() {}

    /// The file that holds the password, on one line.
    public static Path file(Path dataDirectory) {
        return dataDirectory.resolve("admin-password");
    }

    /// Makes a password and returns once it is safely in [#file], which only its owner can read.
    public static String generate(Path dataDirectory) {
        Path file = file(dataDirectory);
        try {
            String password = PrivateFile.writeRandomSecret(file);
            LOG.info("Made a password for the user admin; it is in {}", file.toAbsolutePath());
            return password;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write the admin password to " + file + ": " + e.getMessage(), e);
        }
    }
}
