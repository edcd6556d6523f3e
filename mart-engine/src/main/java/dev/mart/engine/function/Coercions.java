package dev.mart.engine.function;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// PostgreSQL's rules on which type may become which.
public final class Coercions {
    /// Where a cast happens. Each context allows all that the ones before it do.
    public enum Context {
        IMPLICIT,
        ASSIGNMENT,
        EXPLICIT
    }

    /// A value is only ever coerced within its category. Each lists its kinds so that one widens to all that follow it.
    enum Category {
        BOOLEAN(TypeKind.BOOLEAN),
        NUMBER(TypeKind.SMALLINT, TypeKind.INTEGER, TypeKind.BIGINT, TypeKind.DECIMAL, TypeKind.REAL, TypeKind.DOUBLE),
        STRING(TypeKind.VARCHAR, TypeKind.TEXT),
        DATETIME(TypeKind.DATE, TypeKind.TIMESTAMP);

        private final ImmutableList<TypeKind> kinds;

        Category(TypeKind... kinds) {
            this.kinds = ImmutableList.copyOf(kinds);
        }

        static Category of(TypeKind kind) {
            return switch (kind) {
                case BOOLEAN -> BOOLEAN;
                case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> NUMBER;
                case VARCHAR, TEXT -> STRING;
                case DATE, TIMESTAMP, TIMESTAMPTZ, TIME, INTERVAL -> DATETIME;
            };
        }
    }

    private Coercions() {}

    public static boolean allows(SqlType from, SqlType to, Context context) {
        return allows(from.kind(), to.kind(), context);
    }

    /// The type of a CASE, UNION, VALUES column or IN list made of `types`, where `null` is an untyped literal. It
    /// keeps a
    /// length or precision only if all have the same.
    public static Optional<SqlType> commonType(List<@Nullable SqlType> types) {
        TypeKind common = null;
        for (SqlType type : types) {
            if (type == null) {
                continue;
            }
            if (common != null && Category.of(common) != Category.of(type.kind())) {
                return Optional.empty();
            }
            if (common == null || !allows(type.kind(), common, Context.IMPLICIT)) {
                common = type.kind();
            }
        }
        if (common == null) {
            return Optional.of(SqlType.TEXT);
        }
        SqlType first = types.getFirst();
        boolean allAlike = first != null && types.stream().allMatch(first::equals);
        return Optional.of(allAlike ? requireNonNull(first) : SqlType.of(common));
    }

    /// The type in which two values are compared. An operand that [TypeKind#isComparableWith] it needs no cast.
    public static Optional<SqlType> comparisonType(SqlType left, SqlType right) {
        Category category = Category.of(left.kind());
        if (category != Category.of(right.kind())) {
            return Optional.empty();
        }
        TypeKind wider = widens(left.kind(), right.kind()) ? right.kind() : left.kind();
        // An exact number meets a REAL as a DOUBLE, so that it is not rounded to 24 bits first.
        return Optional.of(wider == TypeKind.REAL && left.kind() != right.kind() ? SqlType.DOUBLE : SqlType.of(wider));
    }

    static boolean allows(TypeKind from, TypeKind to, Context context) {
        Category source = Category.of(from);
        Category target = Category.of(to);
        if (source == target) {
            return context != Context.IMPLICIT || source == Category.STRING || widens(from, to);
        }
        if (target == Category.STRING) {
            return context != Context.IMPLICIT;
        }
        boolean integerAndBoolean = (from == TypeKind.INTEGER && to == TypeKind.BOOLEAN)
                || (from == TypeKind.BOOLEAN && to == TypeKind.INTEGER);
        return context == Context.EXPLICIT && (source == Category.STRING || integerAndBoolean);
    }

    /// Whether `kind` wins a tie between overloads: the widest of its category.
    static boolean isPreferred(TypeKind kind) {
        return Category.of(kind).kinds.getLast() == kind;
    }

    private static boolean widens(TypeKind from, TypeKind to) {
        List<TypeKind> kinds = Category.of(from).kinds;
        return kinds.indexOf(from) <= kinds.indexOf(to);
    }

    public static Expression cast(Expression operand, SqlType type, boolean explicit, ZoneId zone) {
        return new Expression.Cast(operand, type, explicit);
    }
}
