package dev.mart.engine.function;

import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/// One registered function: the kinds that a caller passes, and how it behaves and is computed.
record Overload(String name, List<TypeKind> parameters, TypeKind result, Set<Trait> traits, Kernel kernel) {
    enum Trait {
        /// No arguments make it fail.
        SAFE,
        /// Only its last argument, such as a pattern, can make it fail.
        SAFE_BUT_FOR_LAST,
        /// Only its first argument, such as a unit, can make it fail.
        SAFE_BUT_FOR_FIRST,
        /// It may give a value when an argument is NULL.
        LENIENT,
        /// It may give another answer each time.
        VOLATILE,
        /// Its last parameter repeats.
        VARIADIC,
        /// Its last parameter takes a value of any type, as text.
        ANY_AS_TEXT,
        /// Its kernel gets the session's time zone after the caller's arguments.
        ZONED,
        /// SQL cannot name it: it is a step of a cast, or of something that the binder rewrites.
        HIDDEN
    }

    boolean is(Trait trait) {
        return traits.contains(trait);
    }

    boolean takes(int arguments) {
        return is(Trait.VARIADIC) ? arguments >= parameters.size() : arguments == parameters.size();
    }

    TypeKind parameter(int index) {
        return parameters.get(Math.min(index, parameters.size() - 1));
    }

    boolean takesAny(int index) {
        return is(Trait.ANY_AS_TEXT) && index >= parameters.size() - 1;
    }

    Signature signature(int arguments) {
        return new Signature(
                name,
                IntStream.range(0, arguments)
                        .mapToObj(i -> SqlType.of(parameter(i)))
                        .toList(),
                SqlType.of(result));
    }
}
