package dev.mart.server.load;

import static java.util.stream.Collectors.joining;

import com.google.common.io.ByteStreams;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/// Reads one sheet of an xlsx workbook. A formula gives the value that was saved with it.
final class SheetGrid implements Grid {
    /// The workbook's distinct texts are held in memory, unlike its rows.
    private static final long MAX_SHARED_TEXT_BYTES = 64 << 20;

    private static final Pattern HELD_PARTS = Pattern.compile("(?i)sharedStrings|styles|workbook");
    private static final int SAMPLE_ROWS = 20;

    private final ReadableWorkbook workbook;
    private final Iterator<org.dhatim.fastexcel.reader.Row> rows;
    private final SheetNumbers numbers;

    SheetGrid(Path path, @Nullable String sheet) throws IOException {
        checkSharedText(path);
        workbook = new ReadableWorkbook(path.toFile(), new ReadingOptions(true, false));
        try {
            numbers = new SheetNumbers(workbook.isDate1904());
            rows = choose(sheet).openStream().iterator();
        } catch (IOException | RuntimeException e) {
            workbook.close();
            throw e;
        }
    }

    private static void checkSharedText(Path path) throws IOException {
        try (ZipFile zip = new ZipFile(path.toFile())) {
            if (zip.stream().noneMatch(entry -> entry.getName().equals("[Content_Types].xml"))) {
                throw SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "this is a zip archive, but not an xlsx workbook")
                        .hint("Unpack it, or save the workbook as xlsx.");
            }
            for (ZipEntry entry : zip.stream()
                    .filter(part -> HELD_PARTS.matcher(part.getName()).find())
                    .toList()) {
                // Unpacked and counted, as an archive may misstate its sizes.
                if (ByteStreams.exhaust(ByteStreams.limit(zip.getInputStream(entry), MAX_SHARED_TEXT_BYTES + 1))
                        > MAX_SHARED_TEXT_BYTES) {
                    throw SqlError.of(
                                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                                    "the workbook has more than %d MB of distinct text",
                                    MAX_SHARED_TEXT_BYTES >> 20)
                            .hint("Save the sheet as CSV.");
                }
            }
        }
    }

    /// The named sheet; else the only visible one that holds a table, as notes seldom take two columns.
    private Sheet choose(@Nullable String name) throws IOException {
        List<Sheet> all = workbook.getSheets().toList();
        String hint = "Name one with --sheet: "
                + all.stream().map(sheet -> '"' + sheet.getName() + '"').collect(joining(", ")) + ".";
        if (name != null) {
            return all.stream()
                    .filter(sheet -> sheet.getName().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "there is no sheet \"%s\"", name)
                            .hint(hint));
        }
        List<Sheet> tables = new ArrayList<>();
        List<Sheet> lists = new ArrayList<>();
        for (Sheet sheet : all) {
            long width = sheet.getVisibility() == SheetVisibility.VISIBLE ? widthOf(sheet) : 0;
            if (width > 0) {
                (width > 1 ? tables : lists).add(sheet);
            }
        }
        List<Sheet> candidates = tables.isEmpty() ? lists : tables;
        if (candidates.size() > 1) {
            throw SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "%d sheets hold data", candidates.size())
                    .hint(hint);
        }
        return candidates.isEmpty() ? workbook.getFirstSheet() : candidates.getFirst();
    }

    private static long widthOf(Sheet sheet) throws IOException {
        try (var firstRows = sheet.openStream()) {
            return firstRows
                    .mapToLong(row -> row.stream()
                            .filter(cell -> cell != null && !cell.getText().isBlank())
                            .count())
                    .filter(width -> width > 0)
                    .limit(SAMPLE_ROWS)
                    .max()
                    .orElse(0);
        }
    }

    @Override
    public boolean read(Row into) {
        if (!rows.hasNext()) {
            return false;
        }
        var row = rows.next();
        into.clear(row.getRowNum());
        for (Cell cell : row) {
            if (cell != null) {
                read(cell, into);
            }
        }
        return true;
    }

    private void read(Cell cell, Row into) {
        int index = cell.getColumnIndex();
        switch (cell.getValue()) {
            case null -> {
                if (cell.getFormula() != null && cell.getRawValue() == null) {
                    throw SqlError.of(
                                    SqlState.BAD_COPY_FILE_FORMAT,
                                    "the formula in cell %s has no saved value",
                                    cell.getAddress())
                            .hint("Open the workbook in a spreadsheet program and save it.");
                }
            }
            case BigDecimal number ->
                into.setExact(index, numbers.spell(number, cell.getDataFormatId(), cell.getDataFormatString()));
            case Boolean truth -> into.setExact(index, truth.toString());
            case Object text -> {
                if (!text.toString().isBlank()) {
                    into.setText(index, text.toString().strip());
                }
            }
        }
    }

    @Override
    public double fraction() {
        return Double.NaN;
    }

    @Override
    public Optional<Character> delimiter() {
        return Optional.empty();
    }

    @Override
    public void close() throws IOException {
        workbook.close();
    }
}
