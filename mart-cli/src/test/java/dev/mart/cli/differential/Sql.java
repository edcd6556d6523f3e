package dev.mart.cli.differential;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// A piece of a generated query, which knows the simpler pieces that could stand in its place. Pieces are told
/// apart by identity, so one that is used twice, as in a select list and its GROUP BY, is replaced in both places.
final class Sql {
    static final Sql NOTHING = of("");

    private final String template;
    private final List<Object> arguments;
    private final List<Sql> simpler;

    private Sql(String template, List<Object> arguments, List<Sql> simpler) {
        this.template = template;
        this.arguments = arguments;
        this.simpler = simpler;
    }

    /// Each `{}` in `template` takes a piece, a [Term] or plain text.
    static Sql of(String template, Object... arguments) {
        return new Sql(
                template,
                Stream.of(arguments)
                        .map(argument -> argument instanceof Term term ? term.sql() : argument)
                        .toList(),
                List.of());
    }

    static Sql list(List<?> items) {
        return of(String.join(", ", Collections.nCopies(items.size(), "{}")), items.toArray());
    }

    Sql orSimply(Sql alternative) {
        return new Sql(
                template,
                arguments,
                ImmutableList.<Sql>builder().addAll(simpler).add(alternative).build());
    }

    Sql optional() {
        return orSimply(NOTHING);
    }

    /// The shortest text found for which `stillFails` holds, trying the largest pieces first.
    String shrink(Predicate<String> stillFails) {
        Map<Sql, Sql> replaced = new HashMap<>();
        int before;
        do {
            before = replaced.size();
            shrink(replaced, () -> stillFails.test(render(replaced)));
        } while (replaced.size() > before);
        return render(replaced);
    }

    private void shrink(Map<Sql, Sql> replaced, BooleanSupplier stillFails) {
        for (int i = 0; i < simpler.size() && !replaced.containsKey(this); i++) {
            replaced.put(this, simpler.get(i));
            if (!stillFails.getAsBoolean()) {
                replaced.remove(this);
            }
        }
        for (Object part : replaced.containsKey(this) ? List.<Object>of(replaced.get(this)) : arguments) {
            if (part instanceof Sql piece) {
                piece.shrink(replaced, stillFails);
            }
        }
    }

    private String render(Map<Sql, Sql> replaced) {
        if (replaced.containsKey(this)) {
            return replaced.get(this).render(replaced);
        }
        Iterator<String> between = Splitter.on("{}").split(template).iterator();
        StringBuilder text = new StringBuilder(between.next());
        for (Object argument : arguments) {
            text.append(argument instanceof Sql piece ? piece.render(replaced) : argument)
                    .append(between.next());
        }
        return text.toString();
    }

    @Override
    public String toString() {
        return render(Map.of());
    }
}
