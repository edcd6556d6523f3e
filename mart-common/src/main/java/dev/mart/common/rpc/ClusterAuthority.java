package dev.mart.common.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPrivateKeySpec;
import java.security.spec.ECPublicKeySpec;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.bouncycastle.asn1.sec.SECNamedCurves;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/// The certificate authority whose key follows from the cluster secret. Each holder of the secret works out the same
/// key and certifies itself, so nodes know each other by TLS with nothing to hand out or renew.
final class ClusterAuthority {
    private static final String CURVE = "secp256r1";
    /// Anyone who is shown a certificate can test guesses at the secret against it. This makes each guess dear.
    private static final int STRETCH_ROUNDS = 100_000;
    /// 64 bits more than the curve's order, so that the remainder is as good as uniform.
    private static final int SEED_BITS = 320;
    private static final X500Name AUTHORITY = new X500Name("CN=Mart cluster authority");
    private static final X500Name NODE = new X500Name("CN=Mart node");
    /// An end date would add nothing: whoever has the secret can certify anew, and a node's key dies with its process.
    private static final Date VALID_FROM = Date.from(Instant.parse("2020-01-01T00:00:00Z"));
    private static final Date VALID_UNTIL = Date.from(Instant.parse("9999-12-31T23:59:59Z"));

    private ClusterAuthority() {}

    /// Makes a key, and certifies it for the names and addresses in `hosts`.
    static NodeCertificate issue(ClusterSecret secret, Collection<String> hosts) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec(CURVE));
            KeyPair node = generator.generateKeyPair();
            KeyPair authority = keysOf(secret, ((ECPublicKey) node.getPublic()).getParams());
            X509v3CertificateBuilder root = draft(AUTHORITY, authority.getPublic(), authority.getPublic())
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
            X509v3CertificateBuilder leaf = draft(NODE, node.getPublic(), authority.getPublic())
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                    .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(new KeyPurposeId[] {
                        KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth
                    }));
            if (!hosts.isEmpty()) {
                leaf.addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(hosts.stream()
                                .map(host -> new GeneralName(
                                        InetAddresses.isInetAddress(host) ? GeneralName.iPAddress : GeneralName.dNSName,
                                        host))
                                .toArray(GeneralName[]::new)));
            }
            return new NodeCertificate(node.getPrivate(), sign(leaf, authority), sign(root, authority));
        } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
            throw new IllegalStateException("cannot make a certificate", e);
        }
    }

    private static KeyPair keysOf(ClusterSecret secret, ECParameterSpec curve) throws GeneralSecurityException {
        char[] password =
                HexFormat.of().formatHex(secret.derive("tls authority")).toCharArray();
        byte[] seed = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                .generateSecret(new PBEKeySpec(password, "mart".getBytes(UTF_8), STRETCH_ROUNDS, SEED_BITS))
                .getEncoded();
        BigInteger scalar = new BigInteger(1, seed)
                .mod(curve.getOrder().subtract(BigInteger.ONE))
                .add(BigInteger.ONE);
        var point = SECNamedCurves.getByName(CURVE).getG().multiply(scalar).normalize();
        KeyFactory keys = KeyFactory.getInstance("EC");
        return new KeyPair(
                keys.generatePublic(new ECPublicKeySpec(
                        new ECPoint(
                                point.getAffineXCoord().toBigInteger(),
                                point.getAffineYCoord().toBigInteger()),
                        curve)),
                keys.generatePrivate(new ECPrivateKeySpec(scalar, curve)));
    }

    private static X509v3CertificateBuilder draft(X500Name subject, PublicKey key, PublicKey issuerKey)
            throws GeneralSecurityException, IOException {
        JcaX509ExtensionUtils identifiers = new JcaX509ExtensionUtils();
        return new JcaX509v3CertificateBuilder(
                        AUTHORITY, new BigInteger(127, new SecureRandom()), VALID_FROM, VALID_UNTIL, subject, key)
                .addExtension(Extension.subjectKeyIdentifier, false, identifiers.createSubjectKeyIdentifier(key))
                .addExtension(
                        Extension.authorityKeyIdentifier, false, identifiers.createAuthorityKeyIdentifier(issuerKey));
    }

    private static X509Certificate sign(X509v3CertificateBuilder draft, KeyPair authority)
            throws GeneralSecurityException, OperatorCreationException {
        return new JcaX509CertificateConverter()
                .getCertificate(
                        draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(authority.getPrivate())));
    }
}
