package dev.mart.server.load;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.internal.metadata.DataPageHeader;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import dev.mart.common.error.SqlError;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntFunction;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/// Reads one column of a Parquet file, and holds one page of it at a time.
///
/// The library parses headers, and decodes the rarer kinds of page. Plain and dictionary pages are decoded here, a
/// batch at a time, so that codes stay codes and no array is as large as a page. The library's public readers give
/// only values, so this uses classes that are internal to it, and may have to change with its version.
final class ParquetPages {
    private static final DecompressorFactory CODECS = new DecompressorFactory(null);
    /// Enough for most headers. Those with long statistics are read again.
    private static final int HEADER_BYTES = 256;

    private final ParquetBytes file;
    private final ColumnSchema schema;
    private final ParquetColumn column;
    private @Nullable ColumnMetaData chunk;
    private long position;
    private long end;
    private long rowsLeftInChunk;
    private @Nullable Vector dictionary;

    // Both are used again for each page.
    private ByteBuffer stored = ByteBuffer.allocate(HEADER_BYTES);
    private byte[] unpacked = new byte[0];

    private int rowsLeftInPage;
    /// Gives that many more rows of the page.
    private @Nullable IntFunction<Vector> page;

    ParquetPages(ParquetBytes file, ColumnSchema schema, ParquetColumn column) {
        this.file = file;
        this.schema = schema;
        this.column = column;
    }

    /// Goes on with the column's part of the next row group.
    void start(ColumnChunk next, long rows) {
        chunk = next.metaData();
        position = next.chunkStartOffset();
        end = position + chunk.totalCompressedSize();
        rowsLeftInChunk = rows;
        dictionary = null;
    }

    /// How many rows can be [#read], which is at least one. The row group must have more.
    int rowsInPage() throws IOException {
        while (rowsLeftInPage == 0) {
            readPage();
        }
        return rowsLeftInPage;
    }

    Vector read(int rows) {
        rowsLeftInPage -= rows;
        return requireNonNull(page).apply(rows);
    }

    private void readPage() throws IOException {
        long start = position;
        PageHeader header = readHeader();
        int headerBytes = (int) (position - start);
        position += header.compressedPageSize();
        checkState(header.compressedPageSize() >= 0 && position <= end, "a page goes on past the end of its column");
        stored = file.read(start, Math.toIntExact(position - start), stored);
        ByteBuffer body = stored.slice(headerBytes, header.compressedPageSize());
        if (header.crc() != null) {
            CRC32 checksum = new CRC32();
            checksum.update(body.duplicate());
            checkState((int) checksum.getValue() == header.crc(), "a page does not match its checksum");
        }
        switch (header.type()) {
            case DICTIONARY_PAGE -> {
                ByteBuffer entries = unpack(body, header.uncompressedPageSize());
                Vector values = column.decoder()
                        .apply(ParquetValues.plain(
                                entries, schema, header.dictionaryPageHeader().numValues()));
                dictionary = RangeVector.narrow(values);
            }
            case DATA_PAGE -> openFirstVersion(header, body);
            case DATA_PAGE_V2 -> openSecondVersion(header, body);
            case INDEX_PAGE -> {}
        }
    }

    private PageHeader readHeader() throws IOException {
        checkState(position < end, "a column has too few rows");
        for (long length = HEADER_BYTES; ; length *= 16) {
            stored = file.read(position, Math.toIntExact(Math.min(length, end - position)), stored);
            ThriftCompactReader thrift = new ThriftCompactReader(stored);
            try {
                PageHeader header = PageHeaderReader.read(thrift);
                position += thrift.getBytesRead();
                return header;
            } catch (EOFException e) {
                if (length >= end - position) {
                    throw e;
                }
            }
        }
    }

    /// Which rows are NULL is compressed with the values, and follows its length.
    private void openFirstVersion(PageHeader header, ByteBuffer body) throws IOException {
        DataPageHeader data = header.dataPageHeader();
        count(data.numValues());
        if (!isDecodedHere(data.encoding())) {
            leaveToLibrary();
            return;
        }
        ByteBuffer values = unpack(body, header.uncompressedPageSize());
        if (isOptional() && data.definitionLevelEncoding() != Encoding.RLE) {
            throw SqlError.unsupported("Parquet's " + data.definitionLevelEncoding() + " encoding of NULLs");
        }
        open(ParquetValues.take(values, isOptional() ? values.getInt() : 0, 1), data.encoding(), values);
    }

    /// Which rows are NULL comes first, and is never compressed.
    private void openSecondVersion(PageHeader header, ByteBuffer body) throws IOException {
        DataPageHeaderV2 data = header.dataPageHeaderV2();
        count(data.numValues());
        if (!isDecodedHere(data.encoding())) {
            leaveToLibrary();
            return;
        }
        ByteBuffer levels = ParquetValues.take(
                body.position(data.repetitionLevelsByteLength()), data.definitionLevelsByteLength(), 1);
        open(
                levels,
                data.encoding(),
                data.isCompressed() && body.hasRemaining()
                        ? unpack(body, header.uncompressedPageSize() - body.position())
                        : body.order(ByteOrder.LITTLE_ENDIAN));
    }

    private void count(int rows) {
        checkState(rows >= 0 && rows <= rowsLeftInChunk, "a column has too many rows");
        rowsLeftInChunk -= rows;
        rowsLeftInPage = rows;
    }

    private boolean isOptional() {
        return schema.maxDefinitionLevel() > 0;
    }

    private boolean isDecodedHere(Encoding encoding) {
        return schema.type() != PhysicalType.BOOLEAN
                && (encoding == Encoding.PLAIN
                        || encoding == Encoding.PLAIN_DICTIONARY
                        || encoding == Encoding.RLE_DICTIONARY);
    }

    private void leaveToLibrary() throws IOException {
        Vector values = column.decoder()
                .apply(ParquetValues.of(new PageDecoder(chunk, schema, CODECS).decodePage(stored, null)));
        page = rows -> {
            int to = values.size() - rowsLeftInPage;
            return values.select(Rows.range(to - rows, to), rows);
        };
    }

    private void open(ByteBuffer levels, Encoding encoding, ByteBuffer values) {
        IntFunction<Vector> present = encoding == Encoding.PLAIN
                ? rows -> column.decoder().apply(ParquetValues.plain(values, schema, rows))
                : coded(values);
        ParquetRuns flags = new ParquetRuns(levels, 1);
        page = !isOptional()
                ? present
                : rows -> flags.skipIfAll(1, rows) ? present.apply(rows) : withNulls(present, flags.read(rows));
    }

    private IntFunction<Vector> coded(ByteBuffer values) {
        Vector entries =
                dictionary == null ? column.decoder().apply(ParquetValues.plain(values, schema, 0)) : dictionary;
        // A page of NULLs alone need not say how wide its codes would be.
        int width = values.hasRemaining() ? values.get() : 0;
        ParquetRuns runs = new ParquetRuns(values, width);
        Bounds known = new Bounds(0, entries.size() - 1);
        return rows -> {
            int[] codes = runs.read(rows);
            checkState(known.contains(Bounds.of(codes)), "a value is missing from its dictionary");
            return entries instanceof TextVector texts
                    ? new DictionaryVector(codes, texts)
                    : entries.select(codes, rows);
        };
    }

    /// `flags` has 1 for each row with a value, and is overwritten.
    private static Vector withNulls(IntFunction<Vector> present, int[] flags) {
        int count = 0;
        for (int row = 0; row < flags.length; row++) {
            int flag = flags[row];
            flags[row] = count | (flag - 1);
            count += flag;
        }
        Vector values = present.apply(count);
        return count == flags.length ? values : values.select(flags, flags.length);
    }

    /// The rest of `body`, which has `length` bytes once it is decompressed. They are good until the next page.
    private ByteBuffer unpack(ByteBuffer body, int length) throws IOException {
        CompressionCodec codec = requireNonNull(chunk).codec();
        if (codec == CompressionCodec.UNCOMPRESSED) {
            return body.slice().order(ByteOrder.LITTLE_ENDIAN);
        }
        if (codec == CompressionCodec.SNAPPY) {
            // The library would copy the page three times. Snappy trusts that there is room for what it claims.
            int from = body.arrayOffset() + body.position();
            checkState(
                    Snappy.uncompressedLength(body.array(), from, body.remaining()) == length,
                    "a page is of another size than its header says");
            Snappy.uncompress(body.array(), from, body.remaining(), room(length), 0);
        } else {
            // The library writes the next column's page to the same array.
            System.arraycopy(
                    CODECS.getDecompressor(codec).decompress(body.slice(), length), 0, room(length), 0, length);
        }
        return ByteBuffer.wrap(unpacked, 0, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    private byte[] room(int length) {
        unpacked = length <= unpacked.length ? unpacked : new byte[length];
        return unpacked;
    }
}
