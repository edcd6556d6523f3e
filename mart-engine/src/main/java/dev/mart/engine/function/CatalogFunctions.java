package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.OID;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TEXT_ARRAY;
import static dev.mart.engine.function.Overload.Trait.HIDDEN;
import static dev.mart.engine.function.Overload.Trait.LENIENT;
import static dev.mart.engine.function.Overload.Trait.SAFE;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.PgType;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.value.ArrayValue;
import dev.mart.engine.value.Reference;
import dev.mart.engine.value.TextInput;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the functions of `pg_catalog` are computed with. The engine has no catalog, so the binder passes what a call
/// needs of it as a dictionary: a constant array of text in which each key is followed by its value.
public final class CatalogFunctions {
    /// Takes a key, a dictionary, and the answer for a missing key, in which `%s` stands for that key.
    public static final String LOOK_UP = "look_up";
    /// Takes a name or an OID as text, a dictionary of [Reference]s, the kind of object, and whether it must exist.
    public static final String FIND = "find_object";
    /// Takes three lists of privileges: those held, those of which any will do, and all that exist.
    public static final String HOLDS_ANY = "holds_any";
    /// Fails for any row that reaches it, naming its first argument as unsupported. The second ties it to the rows.
    public static final String REFUSE = "refuse";

    private static final Pattern NAME_PART =
            Pattern.compile("\\s*+(?:\"((?:[^\"]++|\"\")++)\"|([^\\s.\"]++))\\s*+(\\.(?!$)|$)");
    private static final Pattern TYPE_MODIFIERS = Pattern.compile("\\([\\d\\s,]*+\\)|^pg_catalog\\.");
    private static final ImmutableList<String> SIZE_UNITS = ImmutableList.of("kB", "MB", "GB", "TB", "PB");
    private static final int LARGEST_IN_BYTES = 10 * 1024 - 1;

    private CatalogFunctions() {}

    static void register(Registry registry) {
        registry.define(LOOK_UP, TEXT, TEXT_ARRAY, TEXT)
                .with(HIDDEN, LENIENT, SAFE)
                .texts(CatalogFunctions::lookUp);
        registry.define(FIND, TEXT, TEXT_ARRAY, TEXT, BOOLEAN).with(HIDDEN).texts(CatalogFunctions::find);
        registry.define(HOLDS_ANY, TEXT, TEXT, TEXT).with(HIDDEN).test(CatalogFunctions::holdsAny);
        registry.define(REFUSE, TEXT, INTEGER).with(HIDDEN).texts(row -> {
            throw SqlError.unsupported(row.text(0));
        });
        registry.define("format_type", OID, INTEGER).with(LENIENT, SAFE).texts(CatalogFunctions::formatType);
        registry.define("pg_size_pretty", BIGINT).with(SAFE).texts(row -> prettySize(row.int64(0)));
        registry.define("parse_ident", TEXT)
                .appends(
                        TEXT_ARRAY,
                        RowKernels.texts(row -> ArrayValue.of(
                                        TEXT_ARRAY,
                                        Lists.transform(
                                                parts(row.text(0), SqlState.INVALID_PARAMETER_VALUE), Value::of))
                                .encode(TEXT)));
    }

    public static Expression dictionary(Map<String, String> entries) {
        List<Value> pairs = entries.entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                .map(Value::of)
                .toList();
        return new Expression.Constant(Value.of(ArrayValue.of(TEXT_ARRAY, pairs).encode(TEXT)), SqlType.of(TEXT_ARRAY));
    }

    private static Map<String, String> dictionaryOf(Row row) {
        return row.prepared(
                1,
                held -> Lists.partition(ArrayValue.decode(TEXT, held).elements(), 2).stream()
                        .collect(Collectors.toMap(
                                pair -> ((Value.Text) pair.getFirst()).value(),
                                pair -> ((Value.Text) pair.getLast()).value())));
    }

    private static @Nullable String lookUp(Row row) {
        if (row.isNull(0)) {
            return null;
        }
        String value = dictionaryOf(row).get(row.text(0));
        return value != null || row.isNull(2) ? value : row.text(2).replace("%s", row.text(0));
    }

    private static @Nullable String find(Row row) {
        String name = row.text(0);
        String kind = row.text(2);
        boolean required = row.int64(3) != 0;
        if (required && name.matches("\\d+|-")) {
            long oid = name.equals("-") ? 0 : ((Value.Int64) TextInput.parse(SqlType.OID, name)).value();
            return dictionaryOf(row)
                    .getOrDefault(Long.toString(oid), Reference.unnamed(oid).encode());
        }
        String key = kind.equals("type")
                ? CharMatcher.whitespace()
                        .trimAndCollapseFrom(
                                TYPE_MODIFIERS.matcher(Ascii.toLowerCase(name)).replaceAll(""), ' ')
                : parts(name, SqlState.INVALID_NAME).stream()
                        .map(QuotingFunctions::identifier)
                        .collect(Collectors.joining("."));
        String found = dictionaryOf(row).get(key);
        if (found == null && required) {
            throw switch (kind) {
                case "function" -> SqlError.unsupported("a regproc for " + key);
                case "relation" ->
                    SqlError.of(SqlState.UNDEFINED_TABLE, "relation \"%s\" does not exist", key.replace("\"", ""));
                default ->
                    SqlError.of(
                            kind.equals("schema") ? SqlState.INVALID_SCHEMA_NAME : SqlState.UNDEFINED_OBJECT,
                            "%s \"%s\" does not exist",
                            kind,
                            key.replace("\"", ""));
            };
        }
        return found;
    }

    /// The names in a dotted one, as SQL reads them.
    private static List<String> parts(String name, SqlState ifMalformed) {
        List<String> parts = new ArrayList<>();
        Matcher part = NAME_PART.matcher(name);
        do {
            if (!part.lookingAt()) {
                throw SqlError.of(ifMalformed, "string is not a valid identifier: \"%s\"", name);
            }
            parts.add(
                    part.group(1) == null
                            ? Ascii.toLowerCase(part.group(2))
                            : part.group(1).replace("\"\"", "\""));
            part.region(part.end(), name.length());
        } while (part.regionStart() < name.length());
        return parts;
    }

    private static boolean holdsAny(Row row) {
        Splitter list = Splitter.on(',').trimResults();
        List<String> asked = list.splitToList(Ascii.toUpperCase(row.text(1)));
        for (String privilege : asked) {
            if (!list.splitToList(row.text(2)).contains(privilege)) {
                throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "unrecognized privilege type: \"%s\"", privilege);
            }
        }
        return !Collections.disjoint(asked, list.splitToList(row.text(0)));
    }

    private static @Nullable String formatType(Row row) {
        if (row.isNull(0)) {
            return null;
        }
        return PgType.withOid(row.int64(0))
                .map(kind ->
                        PgType.modified(kind, row.isNull(1) ? -1 : row.int32(1)).toString())
                .orElse(row.int64(0) == 0 ? "-" : "???");
    }

    /// Takes the first unit in which the size is under 10,240.
    private static String prettySize(long bytes) {
        if (bytes >= -LARGEST_IN_BYTES && bytes <= LARGEST_IN_BYTES) {
            return bytes + " bytes";
        }
        long halves = bytes / 512;
        int unit = 0;
        for (; unit < SIZE_UNITS.size() - 1 && Math.abs(halves) > 2 * LARGEST_IN_BYTES; unit++) {
            halves /= 1024;
        }
        return (halves + Long.signum(halves)) / 2 + " " + SIZE_UNITS.get(unit);
    }
}
