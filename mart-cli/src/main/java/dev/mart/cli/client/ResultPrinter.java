package dev.mart.cli.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.Lists;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/// Prints a result page by page, so that one of any size takes little memory.
final class ResultPrinter {
    static final int PAGE_ROWS = 10_000;

    private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator("");
    private static final Set<String> NOT_JSON_NUMBERS = Set.of("NaN", "Infinity", "-Infinity");

    private ResultPrinter() {}

    /// `check` runs before each page, and may throw to stop.
    static void print(ResultSet results, OutputFormat format, PrintWriter out, Check check)
            throws SQLException, IOException {
        long rows = 0;
        QueryResult page;
        do {
            check.run();
            page = QueryResult.read(results, PAGE_ROWS);
            if (rows == 0 || !page.rows().isEmpty()) {
                switch (format) {
                    case TABLE ->
                        page.aligned().forEach(line -> out.append(line).append('\n'));
                    case CSV -> printCsv(page, rows == 0, out);
                    case JSON -> printJson(page, out);
                }
            }
            rows += page.rows().size();
        } while (page.rows().size() == PAGE_ROWS);
        if (format == OutputFormat.TABLE) {
            out.printf("(%d %s)%n%n", rows, rows == 1 ? "row" : "rows");
        }
    }

    interface Check {
        void run() throws SQLException, IOException;
    }

    /// As COPY writes it: NULL is nothing, and the empty text is in quotes.
    private static void printCsv(QueryResult page, boolean withHeader, PrintWriter out) throws IOException {
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .build(out);
        if (withHeader) {
            csv.writeRecord(Lists.transform(page.headings(), QueryResult.Heading::name));
        }
        page.rows().forEach(csv::writeRecord);
        csv.flush();
    }

    /// An object on each line. Numbers keep all their digits.
    private static void printJson(QueryResult page, PrintWriter out) throws IOException {
        List<String> keys = distinctKeys(page);
        try (JsonGenerator json = JSON.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            for (List<@Nullable String> row : page.rows()) {
                json.writeStartObject();
                for (int column = 0; column < keys.size(); column++) {
                    json.writeFieldName(keys.get(column));
                    printValue(row.get(column), page.headings().get(column), json);
                }
                json.writeEndObject();
                json.writeRaw('\n');
            }
        }
    }

    private static void printValue(@Nullable String value, QueryResult.Heading heading, JsonGenerator json)
            throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (heading.typeOid() == Oid.BOOL) {
            json.writeBoolean(value.equals("t"));
        } else if (heading.isNumber() && !NOT_JSON_NUMBERS.contains(value)) {
            json.writeNumber(value);
        } else {
            json.writeString(value);
        }
    }

    /// Readers of JSON keep only one value of a key, so the second `sum` becomes `sum_2`.
    private static List<String> distinctKeys(QueryResult page) {
        Set<String> keys = new LinkedHashSet<>();
        for (QueryResult.Heading heading : page.headings()) {
            String key = heading.name();
            for (int number = 2; !keys.add(key); number++) {
                key = heading.name() + "_" + number;
            }
        }
        return List.copyOf(keys);
    }
}
