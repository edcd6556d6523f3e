package dev.mart.server.imports;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.load.LoadOptions;
import dev.mart.server.load.ReadOptions;
import dev.mart.server.sql.ParsedStatement;
import dev.mart.server.sql.SqlParser;
import dev.mart.server.sql.syntax.SqlStatement;
import java.nio.file.FileSystems;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/// Checks an import's options. No message quotes the URL, which might hold a password.
final class OptionReader {
    static final String URL = "url";
    static final String PASSWORD = "password";

    private static final int MAX_CHARS = 32_000;
    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)(password\\w*|pwd)\\s*=|//[^/?;@]*:[^?;@]*@|:\\w+/[^/?;@]+@");
    private static final Pattern PARENT_FOLDER = Pattern.compile("(^|/)\\.\\.?(/|$)");

    private final Map<String, String> unread;

    OptionReader(Map<String, String> options) {
        unread = new TreeMap<>(options);
    }

    ImportSpec read(boolean hasPassword) {
        if (unread.values().stream().mapToInt(String::length).sum() > MAX_CHARS) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "an import's options cannot have more than %d characters",
                            MAX_CHARS)
                    .hint("Put a long query in a view.");
        }
        ImportSpec.Mode mode = mode(Objects.requireNonNullElse(unread.remove("mode"), "append"));
        List<String> key = Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(Strings.nullToEmpty(unread.remove("key")))
                .distinct()
                .toList();
        String watermark = unread.remove("watermark");
        String late = unread.remove("late");
        ZoneId zone = zone(Objects.requireNonNullElse(unread.remove("time_zone"), "UTC"));
        String schedule = unread.remove("schedule");
        ImportSource source = source();
        require(
                unread.isEmpty(),
                "this kind of import has no option \"" + Iterables.getFirst(unread.keySet(), "") + "\"");
        require(!hasPassword || source instanceof ImportSource.Jdbc, "the option password needs a url");
        require(late == null || watermark != null, "the option late needs a watermark");
        require(watermark == null || !(source instanceof ImportSource.Folder), "an import of files has no watermark");
        require(
                mode != ImportSpec.Mode.REPLACE || (watermark == null && key.isEmpty()),
                "an import that replaces its table has no watermark or key");
        return new ImportSpec(
                source,
                mode,
                key,
                watermark,
                Objects.requireNonNullElse(late, "0"),
                schedule == null ? null : Schedule.parse(schedule, zone),
                zone);
    }

    static String checkPassword(String password) {
        require(password.length() <= MAX_CHARS, "the password is too long");
        return password;
    }

    private ImportSource source() {
        String table = unread.remove("table");
        String query = unread.remove("query");
        String files = unread.remove("files");
        require(
                Stream.of(table, query, files).filter(Objects::nonNull).count() == 1,
                "an import needs exactly one of the options table, query and files");
        if (files != null) {
            return folder(files);
        }
        String select = query == null
                ? "SELECT * FROM " + table
                : CharMatcher.whitespace().or(CharMatcher.is(';')).trimTrailingFrom(query);
        String url = unread.remove(URL);
        if (url == null) {
            List<ParsedStatement> statements = SqlParser.parse(select);
            require(
                    statements.size() == 1 && statements.getFirst() instanceof SqlStatement.Select,
                    "an import's query must be one SELECT");
            return new ImportSource.Local(select, unread.remove("search_path"));
        }
        require(url.startsWith("jdbc:"), "the url must begin with \"jdbc:\"");
        require(
                !PASSWORD_IN_URL.matcher(url).find(),
                "the url must not hold a password: give that in the option password");
        return new ImportSource.Jdbc(url, unread.remove("user"), select);
    }

    private ImportSource folder(String pattern) {
        require(
                !pattern.isEmpty()
                        && !pattern.startsWith("/")
                        && !PARENT_FOLDER.matcher(pattern).find(),
                "files must be a path inside the import folder, with no leading \"/\" and no \".\" or \"..\"");
        try {
            var _ = FileSystems.getDefault().getPathMatcher("glob:" + pattern);
        } catch (PatternSyntaxException e) {
            throw invalid("files is not a valid pattern: " + e.getDescription()).causedBy(e);
        }
        Map<String, String> reading = new HashMap<>();
        for (String name : Iterables.concat(ReadOptions.NAMES, List.of("ignore-extra"))) {
            Optional.ofNullable(unread.remove(name.replace('-', '_'))).ifPresent(value -> reading.put(name, value));
        }
        var _ = ReadOptions.of(reading);
        var _ = LoadOptions.of(reading);
        return new ImportSource.Folder(pattern, reading);
    }

    private static ImportSpec.Mode mode(String text) {
        return Enums.getIfPresent(ImportSpec.Mode.class, Ascii.toUpperCase(text))
                .toJavaUtil()
                .orElseThrow(() -> invalid("mode must be append, upsert or replace"));
    }

    /// Offsets are refused, as PostgreSQL and Java give their signs opposite meanings.
    private static ZoneId zone(String name) {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of)
                .orElseThrow(() -> invalid("time_zone must be a name such as Europe/Oslo"));
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw invalid(otherwise);
        }
    }

    private static SqlError invalid(String message) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", message);
    }
}
