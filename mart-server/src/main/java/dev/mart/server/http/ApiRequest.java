package dev.mart.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Joiner;
import com.google.common.primitives.Ints;
import dev.mart.common.catalog.Rights;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.value.Utf8;
import java.util.Map;
import java.util.Optional;

/// A request from a user who has proved who they are.
///
/// @param token what proved it, unless that was a password
/// @param parameters those of the path and of the query string
/// @param upload takes the place of `body` if the route takes uploads
/// @param abandoned cancelled once the client has gone away or been answered
record ApiRequest(
        Rights rights,
        Optional<String> token,
        Map<String, String> parameters,
        byte[] body,
        Upload upload,
        Cancellation abandoned) {
    String user() {
        return rights.role();
    }

    /// A parameter of the route's path.
    String path(String name) {
        return requireNonNull(parameters.get(name));
    }

    /// The `state` parameter, as a constant of `type`.
    <E extends Enum<E>> Optional<E> state(Class<E> type) {
        return Optional.ofNullable(parameters.get("state"))
                .map(text -> Enums.getIfPresent(type, Ascii.toUpperCase(text))
                        .toJavaUtil()
                        .orElseThrow(() -> Problem.badRequest("state must be one of "
                                + Ascii.toLowerCase(Joiner.on(", ").join(type.getEnumConstants())))));
    }

    /// A parameter of the query string that counts something.
    Optional<Integer> count(String name) {
        return Optional.ofNullable(parameters.get(name))
                .map(text -> Optional.ofNullable(Ints.tryParse(text))
                        .filter(count -> count >= 0)
                        .orElseThrow(() -> Problem.badRequest(name + " must be a whole number, 0 or more")));
    }

    /// The text of the one field that the body, a JSON object, must have.
    String field(String name) {
        JsonNode object = Json.read(body);
        JsonNode value = object.path(name);
        if (object.size() != 1 || !value.isValueNode() || value.isNull()) {
            throw Problem.badRequest("the body must be a JSON object with the one field \"" + name + "\"");
        }
        byte[] utf8 = value.asText().getBytes(UTF_8);
        Utf8.validate(utf8, 0, utf8.length);
        return value.asText();
    }
}
