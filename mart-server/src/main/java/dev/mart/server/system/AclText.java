package dev.mart.server.system;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.mart.common.catalog.Acl;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.Role;
import dev.mart.engine.function.QuotingFunctions;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Writes grants as PostgreSQL's `aclitem`s, such as `ann=r/admin`.
final class AclText {
    /// A letter for each [Privilege], in its order.
    private static final String LETTERS = "arwdDxtUC";

    private AclText() {}

    /// Null while only the owner has privileges, and has `all` of them.
    static @Nullable List<String> of(@Nullable Acl acl, Set<Privilege> all) {
        if (acl == null || acl.equals(Acl.of(acl.owner(), all))) {
            return null;
        }
        return acl.grants().keySet().stream()
                .sorted(Comparator.comparing(role -> !role.equals(acl.owner())))
                .map(role -> name(role) + "=" + letters(acl.grantedTo(role)) + "/" + name(acl.owner()))
                .toList();
    }

    private static String name(String role) {
        return role.equals(Role.PUBLIC) ? "" : role.matches("\\w+") ? role : QuotingFunctions.identifier(role);
    }

    private static String letters(Set<Privilege> privileges) {
        return Streams.zip(
                        Stream.of(Privilege.values()),
                        Lists.charactersOf(LETTERS).stream(),
                        (privilege, letter) -> privileges.contains(privilege) ? letter.toString() : "")
                .collect(Collectors.joining());
    }
}
