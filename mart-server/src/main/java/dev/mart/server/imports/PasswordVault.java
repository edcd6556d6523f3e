package dev.mart.server.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.rpc.ClusterSecret;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/// Encrypts the passwords of sources with AES-256-GCM, under a key that comes from the cluster secret. ZooKeeper and
/// backups never hold that secret. A sealed password only opens for the URL that it was given for.
final class PasswordVault {
    private static final String PREFIX = "v1:";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final SecretKey key;
    private final SecureRandom random = new SecureRandom();

    PasswordVault(ClusterSecret secret) {
        key = new SecretKeySpec(secret.derive("import passwords"), "AES");
    }

    String seal(String password, String url) {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            byte[] encrypted = cipher(Cipher.ENCRYPT_MODE, nonce, url).doFinal(password.getBytes(UTF_8));
            return PREFIX + Base64.getEncoder().encodeToString(Bytes.concat(nonce, encrypted));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    String open(String sealed, String url) {
        byte[] bytes = Base64.getDecoder().decode(sealed.substring(PREFIX.length()));
        try {
            return new String(
                    cipher(Cipher.DECRYPT_MODE, bytes, url).doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES),
                    UTF_8);
        } catch (GeneralSecurityException e) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "the source's password was stored under another cluster secret")
                    .hint("Give it again with ALTER IMPORT.")
                    .causedBy(e);
        }
    }

    private Cipher cipher(int mode, byte[] nonceFirst, String url) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonceFirst, 0, NONCE_BYTES));
        cipher.updateAAD(url.getBytes(UTF_8));
        return cipher;
    }
}
