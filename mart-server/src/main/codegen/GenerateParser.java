import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Makes the parser from Calcite's grammar template, which is on the class path, and the `.jj` files in this
/// folder. Its arguments are this folder and the root of the generated sources.
///
/// A production of ours takes the place of Calcite's of the same name, and those that nothing calls any more are
/// dropped. Any `<WORD>` that is no declared token is a keyword, and can serve as a name unless `ReservedKeyWord`
/// lists it. As in Calcite, a trailing underscore keeps a keyword apart from JavaCC's own names.
final class GenerateParser {
    private static final String PACKAGE = "dev.mart.server.sql.parser";
    private static final String CLASS = "GeneratedParser";
    private static final List<String> PRODUCTION_FILES = List.of(
            "names.jj",
            "terms.jj",
            "queries.jj",
            "changes.jj",
            "alterations.jj",
            "access.jj",
            "cursors.jj",
            "imports.jj",
            "statements.jj");

    private static final Pattern PRODUCTION =
            Pattern.compile("(?ms)^(?:JAVACODE\\s+)?\\w[\\w<>. ]* (\\w+)\\([^)]*\\)\\s*[:{].*?^}\\n(?!\\{)");
    private static final Pattern CALL = Pattern.compile("(?<![.\\w])(\\w+)\\(");
    private static final Pattern TOKEN_USE = Pattern.compile("<([A-Z_]{2,})>");
    private static final Pattern TOKEN_DECLARATION = Pattern.compile("<\\s*#?([A-Z_]+):");
    private static final Pattern DIRECTIVE = Pattern.compile("(?s)<#list.*?</#list>");

    public static void main(String[] args) throws Exception {
        Path output = Files.createDirectories(Path.of(args[1], PACKAGE.split("\\.")));
        Path grammarFile = output.resolve(CLASS + ".jj");
        String grammar = patch(template(), Path.of(args[0]));
        if (Files.exists(grammarFile) && Files.readString(grammarFile).equals(grammar)) {
            return;
        }
        for (Path stale : files(output)) {
            Files.delete(stale);
        }
        Path draft = Files.writeString(output.resolve("draft.jj"), grammar);
        runJavaCc(draft, output);
        for (Path source : files(output)) {
            if (!source.equals(draft)) {
                Files.writeString(source, silenceLints(Files.readString(source)));
            }
        }
        Files.move(draft, grammarFile);
    }

    private static String template() throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream("codegen/templates/Parser.jj")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static String patch(String template, Path folder) throws IOException {
        String header = DIRECTIVE
                .matcher(between(template, "options {", "PARSER_END("))
                .replaceFirst("import dev.mart.server.sql.Command;\nimport dev.mart.server.sql.syntax.*;")
                .replace("${parser.package}", PACKAGE)
                .replace("${parser.class}", CLASS)
                .replace("extends SqlAbstractParserImpl", "extends ParserBase");
        String tokens = between(template, "/* LITERALS */", "// All databases").replaceFirst("<DEFAULT.*?>", "")
                + Files.readString(folder.resolve("tokens.jj"));

        Map<String, String> productions = new LinkedHashMap<>();
        addProductions(between(template, "PARSER_END(", "/* KEYWORDS:"), productions);
        for (String file : PRODUCTION_FILES) {
            addProductions(Files.readString(folder.resolve(file)), productions);
        }
        productions.keySet().retainAll(reachable(header, productions));
        String rules =
                DIRECTIVE.matcher(String.join("\n", productions.values())).replaceAll("");

        Set<String> keywords = matches(TOKEN_USE, rules);
        keywords.removeAll(matches(TOKEN_DECLARATION, tokens));
        keywords.remove("EOF");
        Set<String> unreserved = new TreeSet<>(keywords);
        unreserved.removeAll(matches(TOKEN_USE, productions.get("ReservedKeyWord")));
        return """
            %sPARSER_END(%s)
            %s
            void NonReservedKeyWord() : {} { %s }
            TOKEN : { %s }
            %s\
            """.formatted(
                        header,
                        CLASS,
                        rules,
                        alternatives(unreserved, word -> "<" + word + ">"),
                        alternatives(keywords, word -> "<%s: \"%s\">".formatted(word, word.replaceFirst("_$", ""))),
                        tokens);
    }

    private static void addProductions(String grammar, Map<String, String> productions) {
        PRODUCTION.matcher(grammar).results().forEach(match -> productions.put(match.group(1), match.group()));
    }

    private static Set<String> reachable(String root, Map<String, String> productions) {
        Set<String> reached = new TreeSet<>();
        Deque<String> unread = new ArrayDeque<>(List.of(root));
        while (!unread.isEmpty()) {
            for (String name : matches(CALL, unread.pop().replaceAll("//.*", ""))) {
                if (productions.containsKey(name) && reached.add(name)) {
                    unread.push(productions.get(name));
                }
            }
        }
        return reached;
    }

    /// Fails on warnings too, since they report ambiguities that JavaCC would settle by guessing.
    private static void runJavaCc(Path grammar, Path output) throws Exception {
        PrintStream console = System.out;
        ByteArrayOutputStream chatter = new ByteArrayOutputStream();
        System.setOut(new PrintStream(chatter, true, UTF_8));
        org.javacc.parser.Main.mainProgram(new String[] {
            "-JDK_VERSION=1.5", "-ERROR_REPORTING=false", "-OUTPUT_DIRECTORY=" + output, grammar.toString()
        });
        System.setOut(console);
        if (!chatter.toString(UTF_8).contains("Parser generated successfully")) {
            throw new IllegalStateException(chatter.toString(UTF_8));
        }
    }

    private static String silenceLints(String source) {
        return source.replaceFirst(
                "(?m)^public class ",
                "@SuppressWarnings({\"cast\", \"dep-ann\", \"fallthrough\", \"rawtypes\", \"static\", \"this-escape\","
                        + " \"unchecked\", \"dangling-doc-comments\"})\n$0");
    }

    private static String between(String text, String from, String to) {
        int start = text.indexOf(from);
        return text.substring(start, text.indexOf(to, start));
    }

    private static Set<String> matches(Pattern pattern, String text) {
        return new TreeSet<>(
                pattern.matcher(text).results().map(match -> match.group(1)).toList());
    }

    private static String alternatives(Set<String> words, UnaryOperator<String> format) {
        return words.stream().map(format).collect(joining("\n| "));
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
