package dev.mart.server.load;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How a CSV file is written, as far as its first lines tell.
///
/// @param padsQuotes whether a space may come between a delimiter and an opening quote
/// @param quotesAll whether every field is in quotes, so that `""` is all that NULL can be written as
record CsvDialect(char delimiter, boolean padsQuotes, boolean quotesAll) {

    private static final int SAMPLE_LINES = 200;

    /// Of two that fit equally well the earlier is taken, as it is the less likely to be part of a value.
    private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',');

    static CsvDialect of(String sample, @Nullable Character given) {
        List<String> lines = withoutQuotedText(sample)
                .lines()
                .filter(line -> !line.isBlank())
                .limit(SAMPLE_LINES)
                .toList();
        char delimiter = given != null ? given : likeliestDelimiter(lines);
        boolean quotesAll = lines.stream()
                .filter(line -> line.indexOf(delimiter) >= 0)
                .flatMap(Splitter.on(delimiter).trimResults()::splitToStream)
                .allMatch("\"\""::equals);
        return new CsvDialect(delimiter, lines.stream().anyMatch(line -> line.contains(delimiter + " \"")), quotesAll);
    }

    /// The one that cuts the most lines into the same number of fields.
    private static char likeliestDelimiter(List<String> lines) {
        char best = ',';
        int bestLines = 0;
        for (char delimiter : DELIMITERS) {
            List<Integer> counts = lines.stream()
                    .map(line -> CharMatcher.is(delimiter).countIn(line) + 1)
                    .toList();
            int fitting = HashMultiset.create(counts).entrySet().stream()
                    .filter(count -> count.getElement() > 1)
                    .mapToInt(Multiset.Entry::getCount)
                    .max()
                    .orElse(0);
            if (fitting > bestLines && (2 * fitting >= counts.size() || counts.getFirst() > 1)) {
                best = delimiter;
                bestLines = fitting;
            }
        }
        return best;
    }

    /// Leaves a pair of quotes for each quoted field. A quote after a letter or digit, as in 5" disk, opens none.
    private static String withoutQuotedText(String sample) {
        return sample.replaceAll("(?<![\\p{L}\\p{N}])(?:\"[^\"]*+(?:\"|\\z))++", "\"\"");
    }

    CsvReader.CsvReaderBuilder reader() {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .commentCharacter('\uFFFF')
                .trimWhitespacesAroundQuotes(padsQuotes)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(Row.MAX_BYTES);
    }
}
