package dev.mart.cli.ssb;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.io.OutputStream;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// Writes one table of the benchmark as CSV with no header. The same scale always gives the same bytes.
public final class SsbGenerator {
    private static final List<LocalDate> DAYS =
            LocalDate.of(1992, 1, 1).datesUntil(LocalDate.of(1999, 1, 1)).toList();
    private static final int[] DATE_KEYS = DAYS.stream()
            .mapToInt(day -> day.getYear() * 10_000 + day.getMonthValue() * 100 + day.getDayOfMonth())
            .toArray();
    /// Orders stop on 2 August 1998.
    private static final int ORDER_DAYS = 2406;
    /// The day in full, quoted for its comma.
    private static final DateTimeFormatter LONG_DATE = DateTimeFormatter.ofPattern("\"MMMM d, yyyy\"", Locale.US);
    private static final DateTimeFormatter YEAR_MONTH = DateTimeFormatter.ofPattern("MMMyyyy", Locale.US);
    private static final Set<Integer> HOLIDAYS = Set.of(101, 704, 1224);

    private static final List<String> HEX_DIGITS = List.of("0123456789abcdef".split(""));
    private static final List<String> SEGMENTS =
            List.of("AUTOMOBILE", "BUILDING", "FURNITURE", "HOUSEHOLD", "MACHINERY");
    private static final List<String> COLORS =
            IntStream.range(0, 92).mapToObj(i -> "color" + i).toList();
    private static final List<String> GRADES = List.of("STANDARD", "SMALL", "MEDIUM", "LARGE", "ECONOMY", "PROMO");
    private static final List<String> FINISHES = List.of("ANODIZED", "BURNISHED", "PLATED", "POLISHED", "BRUSHED");
    private static final List<String> METALS = List.of("TIN", "NICKEL", "BRASS", "STEEL", "COPPER");
    private static final List<String> CONTAINER_SIZES = List.of("SM", "LG", "MED", "JUMBO", "WRAP");
    private static final List<String> CONTAINERS = List.of("CASE", "BOX", "BAG", "JAR", "PKG", "PACK", "CAN", "DRUM");
    private static final List<String> PRIORITIES = List.of("1-URGENT", "2-HIGH", "3-MEDIUM", "4-NOT SPECI", "5-LOW");
    private static final List<String> SHIP_MODES = List.of("AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK");

    private final CsvWriter csv;
    private final SplittableRandom random;
    private final long customers;
    private final long suppliers;
    private final long parts;
    private final long orders;

    private SsbGenerator(double scale, long seed, OutputStream out) {
        csv = new CsvWriter(out);
        random = new SplittableRandom(seed);
        customers = scaled(30_000, scale);
        suppliers = scaled(2_000, scale);
        parts = scaled(200_000, scale < 1 ? scale : 1 + Math.getExponent(scale));
        orders = scaled(1_500_000, scale);
    }

    /// Scale 1 gives about six million fact rows.
    public static void write(SsbTable table, double scale, OutputStream out) throws IOException {
        checkArgument(scale > 0, "the scale must be above zero, but is %s", scale);
        SsbGenerator generator = new SsbGenerator(scale, table.name().hashCode(), out);
        switch (table) {
            case DATES -> generator.writeDates();
            case CUSTOMER -> generator.writeCustomers();
            case SUPPLIER -> generator.writeSuppliers();
            case PART -> generator.writeParts();
            case LINEORDER -> generator.writeOrders();
        }
        generator.csv.flush();
    }

    private static long scaled(long rows, double scale) {
        return Math.max(1, Math.round(rows * scale));
    }

    private void writeDates() throws IOException {
        for (int i = 0; i < DAYS.size(); i++) {
            LocalDate day = DAYS.get(i);
            int weekday = day.getDayOfWeek().getValue();
            csv.field(DATE_KEYS[i]).field(LONG_DATE.format(day));
            csv.field(day.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.US));
            csv.field(day.getMonth().getDisplayName(TextStyle.FULL, Locale.US));
            csv.field(day.getYear()).field(DATE_KEYS[i] / 100).field(YEAR_MONTH.format(day));
            csv.field(weekday % 7 + 1).field(day.getDayOfMonth()).field(day.getDayOfYear());
            csv.field(day.getMonthValue()).field(day.getDayOfYear() / 7 + 1).field(season(day));
            flag(weekday == DayOfWeek.SATURDAY.getValue());
            flag(day.getDayOfMonth() == day.lengthOfMonth());
            flag(HOLIDAYS.contains(DATE_KEYS[i] % 10_000));
            flag(weekday <= DayOfWeek.FRIDAY.getValue());
            csv.endRow();
        }
    }

    private static String season(LocalDate day) {
        return switch (day.getMonth()) {
            case JANUARY, FEBRUARY, MARCH -> "Winter";
            case APRIL -> "Spring";
            case MAY, JUNE, JULY, AUGUST -> "Summer";
            case SEPTEMBER, OCTOBER -> "Fall";
            case NOVEMBER, DECEMBER -> "Christmas";
        };
    }

    private void flag(boolean set) {
        csv.field(set ? 1 : 0);
    }

    private void writeCustomers() throws IOException {
        for (long key = 1; key <= customers; key++) {
            company("Customer#", key);
            csv.field(oneOf(SEGMENTS)).endRow();
        }
    }

    private void writeSuppliers() throws IOException {
        for (long key = 1; key <= suppliers; key++) {
            company("Supplier#", key);
            csv.endRow();
        }
    }

    /// Key, name, address, city, nation, region and phone.
    private void company(String kind, long key) {
        csv.field(key).append(kind).appendPadded(key, 9).endField();
        for (int letters = between(10, 24); letters > 0; letters--) {
            csv.append(oneOf(HEX_DIGITS));
        }
        int nationNumber = random.nextInt(Nation.ALL.size());
        Nation nation = Nation.ALL.get(nationNumber);
        csv.endField().field(oneOf(nation.cities())).field(nation.name()).field(nation.region());
        csv.append(10 + nationNumber).append("-").append(between(100, 999)).append("-");
        csv.append(between(100, 999)).append("-").field(between(1000, 9999));
    }

    private void writeParts() throws IOException {
        for (long key = 1; key <= parts; key++) {
            int maker = between(1, 5);
            int category = maker * 10 + between(1, 5);
            csv.field(key).append(oneOf(COLORS)).append(" ").field(oneOf(COLORS));
            csv.append("MFGR#").field(maker).append("MFGR#").field(category);
            csv.append("MFGR#").append(category).field(between(1, 40)).field(oneOf(COLORS));
            csv.append(oneOf(GRADES)).append(" ").append(oneOf(FINISHES)).append(" ");
            csv.field(oneOf(METALS)).field(between(1, 50));
            csv.append(oneOf(CONTAINER_SIZES))
                    .append(" ")
                    .field(oneOf(CONTAINERS))
                    .endRow();
        }
    }

    private void writeOrders() throws IOException {
        for (long order = 1; order <= orders; order++) {
            long customer = 1 + random.nextLong(customers);
            int day = random.nextInt(ORDER_DAYS);
            String priority = oneOf(PRIORITIES);
            int totalPrice = 90_000 + random.nextInt(50_000_000);
            int lines = between(1, 7);
            for (int line = 1; line <= lines; line++) {
                long part = 1 + random.nextLong(parts);
                long price = 90_000 + part / 10 % 20_001 + 100 * (part % 1000);
                int quantity = between(1, 50);
                int discount = between(0, 10);
                csv.field(order).field(line).field(customer).field(part).field(1 + random.nextLong(suppliers));
                csv.field(DATE_KEYS[day]).field(priority).field(0);
                csv.field(quantity).field(quantity * price).field(totalPrice).field(discount);
                csv.field(quantity * price * (100 - discount) / 100)
                        .field(6 * price / 10)
                        .field(between(0, 8));
                csv.field(DATE_KEYS[day + between(30, 90)])
                        .field(oneOf(SHIP_MODES))
                        .endRow();
            }
        }
    }

    private int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
