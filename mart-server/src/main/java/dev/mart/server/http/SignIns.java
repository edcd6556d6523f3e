package dev.mart.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Splitter;
import com.google.common.io.BaseEncoding;
import dev.mart.common.catalog.Rights;
import dev.mart.server.auth.Passwords;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpMethod;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Tells who sent a request, by a password or by a token that was issued for one.
///
/// A browser sends a cookie with any page's request, and to every port of the host. A token goes only where the page
/// that holds it puts it, so no other site can use it.
final class SignIns {
    private static final Duration LIFETIME = Duration.ofHours(12);
    private static final int MAX_TOKENS = 10_000;
    private static final int TOKEN_BYTES = 32;
    private static final Pattern BASIC = Pattern.compile("(?i:Basic) +([A-Za-z0-9+/=]+)");
    private static final Pattern BEARER = Pattern.compile("(?i:Bearer) +(\\S+)");

    record Issued(String user, String token, String expires) {}

    /// `verifier` is the one that the password matched, so that a new password ends the session.
    private record Holder(String user, String verifier) {}

    private final Passwords passwords;
    private final SecureRandom random = new SecureRandom();
    private final Cache<String, Holder> tokens = Caffeine.newBuilder()
            .expireAfterWrite(LIFETIME)
            .maximumSize(MAX_TOKENS)
            .build();

    SignIns(Passwords passwords) {
        this.passwords = passwords;
    }

    /// The token in an `Authorization` header, if that is what it holds.
    static Optional<String> token(String authorization) {
        Matcher bearer = BEARER.matcher(authorization);
        return bearer.matches() ? Optional.of(bearer.group(1)) : Optional.empty();
    }

    List<Route> routes() {
        return List.of(
                new Route(HttpMethod.POST, Route.API + "/session", this::signIn).openTo(Clearance.USER),
                new Route(HttpMethod.DELETE, Route.API + "/session", this::signOut).openTo(Clearance.USER));
    }

    /// The rights of the user whom an `Authorization` header from the host `client` proves.
    Rights authenticate(String authorization, String client) {
        return passwords.rightsOf(
                token(authorization).map(this::byToken).orElseGet(() -> byPassword(authorization, client)));
    }

    private String byToken(String token) {
        Holder holder = tokens.getIfPresent(token);
        if (holder == null || !holder.equals(holder(holder.user()))) {
            throw new Problem(HttpResponseStatus.UNAUTHORIZED, "the session has ended; sign in again");
        }
        return holder.user();
    }

    private String byPassword(String authorization, String client) {
        Matcher basic = BASIC.matcher(authorization);
        if (basic.matches() && BaseEncoding.base64().canDecode(basic.group(1))) {
            List<String> parts = Splitter.on(':')
                    .limit(2)
                    .splitToList(new String(BaseEncoding.base64().decode(basic.group(1)), UTF_8));
            if (parts.size() == 2) {
                passwords.conclude(
                        parts.getFirst(),
                        client,
                        passwords.verifier(parts.getFirst()).matches(parts.getLast()));
                return parts.getFirst();
            }
        }
        throw new Problem(HttpResponseStatus.UNAUTHORIZED, "give a user's name and password by Basic authentication");
    }

    private Holder holder(String user) {
        return new Holder(user, passwords.verifier(user).encode());
    }

    private ApiResponse signIn(ApiRequest request) {
        if (request.token().isPresent()) {
            throw Problem.badRequest("a token cannot be renewed; sign in with the password");
        }
        byte[] bytes = new byte[TOKEN_BYTES];
        random.nextBytes(bytes);
        String token = BaseEncoding.base64Url().omitPadding().encode(bytes);
        tokens.put(token, holder(request.user()));
        return ApiResponse.ok(
                new Issued(request.user(), token, Instant.now().plus(LIFETIME).toString()));
    }

    private ApiResponse signOut(ApiRequest request) {
        request.token().ifPresent(tokens::invalidate);
        return ApiResponse.ok(Map.of());
    }
}
