package dev.mart.common.rpc;

import com.google.common.io.BaseEncoding;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;

/// A process's own key, with the certificate that the cluster's authority gave it.
public record NodeCertificate(PrivateKey key, X509Certificate certificate, X509Certificate authority) {
    /// The key and its chain, as ZooKeeper reads a key store.
    public String keyStorePem() {
        return pem("PRIVATE KEY", key.getEncoded()) + pem(certificate) + authorityPem();
    }

    /// All that a client needs in order to recognise the cluster's nodes. It is not secret.
    public String authorityPem() {
        return pem(authority);
    }

    @Override
    public String toString() {
        return certificate.getSubjectX500Principal().getName();
    }

    private static String pem(X509Certificate certificate) {
        try {
            return pem("CERTIFICATE", certificate.getEncoded());
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String pem(String label, byte[] der) {
        return "-----BEGIN " + label + "-----\n"
                + BaseEncoding.base64().withSeparator("\n", 64).encode(der) + "\n-----END " + label + "-----\n";
    }
}
