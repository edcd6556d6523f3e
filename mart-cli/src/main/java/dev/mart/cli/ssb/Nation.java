package dev.mart.cli.ssb;

import com.google.common.base.Strings;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// One of the benchmark's 25 nations, five to a region.
public record Nation(String name, String region, List<String> cities) {
    public static final List<Nation> ALL = Stream.of(
                    of("AFRICA", "ALGERIA", "ETHIOPIA", "KENYA", "MOROCCO", "MOZAMBIQUE"),
                    of("AMERICA", "ARGENTINA", "BRAZIL", "CANADA", "PERU", "UNITED STATES"),
                    of("ASIA", "CHINA", "INDIA", "INDONESIA", "JAPAN", "VIETNAM"),
                    of("EUROPE", "FRANCE", "GERMANY", "ROMANIA", "RUSSIA", "UNITED KINGDOM"),
                    of("MIDDLE EAST", "EGYPT", "IRAN", "IRAQ", "JORDAN", "SAUDI ARABIA"))
            .flatMap(Function.identity())
            .toList();

    private static Stream<Nation> of(String region, String... names) {
        return Stream.of(names).map(name -> new Nation(name, region, citiesOf(name)));
    }

    /// A city is its nation's name, cut or padded to nine characters, and one digit.
    private static List<String> citiesOf(String name) {
        String prefix = Strings.padEnd(name, 9, ' ').substring(0, 9);
        return IntStream.range(0, 10).mapToObj(digit -> prefix + digit).toList();
    }
}
