package dev.mart.server.load;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What the values of a column tell of a convention that has two forms, like the order of day and month.
final class Evidence<C extends Enum<C>> {
    private final Map<C, Sample> proofs;
    private @Nullable Sample doubt;

    Evidence(Class<C> convention) {
        proofs = new EnumMap<>(convention);
    }

    /// Notes a value that can only be read in this form.
    void prove(C form, Row row, int cell) {
        if (!proofs.containsKey(form)) {
            proofs.put(form, Sample.of(row, cell));
        }
    }

    /// Notes a value that means one thing in one form and another in the other.
    void doubt(Row row, int cell) {
        if (doubt == null) {
            doubt = Sample.of(row, cell);
        }
    }

    /// The first value that shows each form.
    Map<C, Sample> proofs() {
        return proofs;
    }

    Optional<Sample> firstDoubt() {
        return Optional.ofNullable(doubt);
    }
}
