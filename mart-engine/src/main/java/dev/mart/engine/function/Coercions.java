package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.DATE;
import static dev.mart.common.type.TypeKind.DECIMAL;
import static dev.mart.common.type.TypeKind.DOUBLE;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.INTERVAL;
import static dev.mart.common.type.TypeKind.REAL;
import static dev.mart.common.type.TypeKind.SMALLINT;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TIME;
import static dev.mart.common.type.TypeKind.TIMESTAMP;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.common.type.TypeKind.VARCHAR;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Call;
import dev.mart.common.plan.Expression.Cast;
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

    /// Kinds that can meet in one CASE or UNION. The last of each is preferred when overloads tie.
    enum Category {
        TRUTH(BOOLEAN),
        NUMBER(SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE),
        STRING(VARCHAR, TEXT),
        DATETIME(TIME, DATE, TIMESTAMP, TIMESTAMPTZ),
        TIMESPAN(INTERVAL),
        ARRAY(TypeKind.TEXT_ARRAY),
        RECORD(TypeKind.NUMBERED_ELEMENT);

        private final ImmutableList<TypeKind> kinds;

        Category(TypeKind... kinds) {
            this.kinds = ImmutableList.copyOf(kinds);
        }

        static Category of(TypeKind kind) {
            return switch (kind) {
                case BOOLEAN -> TRUTH;
                case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> NUMBER;
                case OID, REGCLASS, REGTYPE, REGNAMESPACE, REGROLE, REGPROC -> NUMBER;
                case VARCHAR, TEXT, NAME, CHAR -> STRING;
                case DATE, TIMESTAMP, TIMESTAMPTZ, TIME -> DATETIME;
                case INTERVAL -> TIMESPAN;
                case NUMBERED_ELEMENT -> RECORD;
                default -> ARRAY;
            };
        }

        TypeKind preferred() {
            return kinds.getLast();
        }
    }

    private Coercions() {}

    public static boolean allows(SqlType from, SqlType to, Context context) {
        return allows(from.kind(), to.kind(), context);
    }

    /// A cast that [#allows] permits. Where the answer depends on the session's `zone`, it is a call that names it.
    public static Expression cast(Expression operand, SqlType type, boolean explicit, ZoneId zone) {
        TypeKind from = operand.type().kind();
        if ((from == TypeKind.TIMESTAMPTZ_ARRAY) != (type.kind() == TypeKind.TIMESTAMPTZ_ARRAY)) {
            throw SqlError.unsupported(
                    "a cast from " + from.sqlName() + " to " + type.kind().sqlName());
        }
        if (from == type.kind() || (from != TIMESTAMPTZ && type.kind() != TIMESTAMPTZ)) {
            return operand.type().equals(type) ? operand : new Cast(operand, type, explicit);
        }
        TypeKind to = type.kind().isString() ? TEXT : type.kind();
        Expression source = from.isString() && from != TEXT ? new Cast(operand, SqlType.TEXT, false) : operand;
        Call converted =
                new Call(ZoneFunctions.castName(to), List.of(source, ZoneFunctions.constant(zone)), SqlType.of(to));
        return cast(converted, type, explicit, zone);
    }

    /// The type of a CASE, UNION, VALUES column or IN list made of `types`, where `null` is an untyped literal. It
    /// keeps a length or precision only if all have the same.
    public static Optional<SqlType> commonType(List<@Nullable SqlType> types) {
        TypeKind common = null;
        for (SqlType type : types) {
            if (type == null) {
                continue;
            }
            if (common != null && Category.of(common) != Category.of(type.kind())) {
                return Optional.empty();
            }
            if (common == null || !isImplicit(type.kind(), common)) {
                if (common != null && !isImplicit(common, type.kind())) {
                    return Optional.empty();
                }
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
        TypeKind wider = isImplicit(left.kind(), right.kind()) ? right.kind() : left.kind();
        if (left.kind().isString() && right.kind().isString()) {
            return Optional.of(left.kind() == right.kind() && !left.kind().isStorable() ? left : SqlType.TEXT);
        }
        if (left.kind().isReference() || right.kind().isReference()) {
            return Optional.of(SqlType.OID)
                    .filter(_ -> isImplicit(left.kind(), TypeKind.OID) && isImplicit(right.kind(), TypeKind.OID));
        }
        if (!isImplicit(right.kind(), wider)) {
            return Optional.empty();
        }
        // An exact number meets a REAL as a DOUBLE, so that it is not rounded to 24 bits first.
        if (wider == REAL && left.kind() != right.kind()) {
            return Optional.of(SqlType.DOUBLE);
        }
        return Optional.of(SqlType.of(wider));
    }

    static boolean allows(TypeKind from, TypeKind to, Context context) {
        if (!from.isStorable() || !to.isStorable()) {
            return CatalogCasts.allows(from, to, context);
        }
        return switch (context) {
            case IMPLICIT -> isImplicit(from, to);
            case ASSIGNMENT -> isImplicit(from, to) || isAssignable(from, to);
            case EXPLICIT ->
                allows(from, to, Context.ASSIGNMENT)
                        || Category.of(from) == Category.STRING
                        || (from == INTEGER && to == BOOLEAN)
                        || (from == BOOLEAN && to == INTEGER);
        };
    }

    static boolean isImplicit(TypeKind from, TypeKind to) {
        if (!from.isStorable() || !to.isStorable()) {
            return CatalogCasts.isImplicit(from, to);
        }
        if (from == TIME) {
            return to == TIME || to == INTERVAL;
        }
        Category category = Category.of(from);
        return category == Category.of(to)
                && (category == Category.STRING || category.kinds.indexOf(from) <= category.kinds.indexOf(to));
    }

    private static boolean isAssignable(TypeKind from, TypeKind to) {
        return switch (Category.of(to)) {
            case STRING -> true;
            case NUMBER -> Category.of(from) == Category.NUMBER;
            case DATETIME -> from == TIMESTAMP || from == TIMESTAMPTZ || (from == INTERVAL && to == TIME);
            case TRUTH, TIMESPAN, ARRAY, RECORD -> false;
        };
    }
}
