package dev.mart.engine.segment;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.vector.Bounds;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/// Says how many rows a segment has, and holds the checksum and the zone of each of its blocks.
public final class SegmentHeader {
    /// Format 1 is format 2 without runs.
    private static final byte FORMAT_VERSION = 2;
    private static final int FIXED_BYTES = 1 + 3 * Integer.BYTES;
    private static final int BYTES_PER_ENTRY = 3 * Integer.BYTES + 2 * Long.BYTES + 1;

    record Entry(int byteCount, int checksum, Zone zone) {
        static Entry of(byte[] block, Zone zone) {
            return new Entry(block.length, crc32c(block, block.length), zone);
        }
    }

    private final int rows;
    private final List<Entry> entries;

    SegmentHeader(int rows, List<Entry> entries) {
        this.rows = rows;
        this.entries = List.copyOf(entries);
    }

    /// Fails with XX001 if the bytes are damaged.
    public static SegmentHeader decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int checked = bytes.length - Integer.BYTES;
        if (bytes.length < FIXED_BYTES || in.getInt(checked) != crc32c(bytes, checked)) {
            throw SqlError.of(SqlState.DATA_CORRUPTED, "a segment's header does not match its checksum");
        }
        byte version = in.get();
        if (version < 1 || version > FORMAT_VERSION) {
            throw SqlError.unsupported("segment format " + version).hint("A newer release of Mart wrote this data.");
        }
        int rows = in.getInt();
        List<Entry> entries = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            entries.add(new Entry(
                    in.getInt(),
                    in.getInt(),
                    new Zone(new Bounds(in.getLong(), in.getLong()), in.getInt(), in.get() != 0)));
        }
        return new SegmentHeader(rows, entries);
    }

    byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + entries.size() * BYTES_PER_ENTRY)
                .order(ByteOrder.LITTLE_ENDIAN);
        out.put(FORMAT_VERSION).putInt(rows).putInt(entries.size());
        for (Entry entry : entries) {
            Zone zone = entry.zone();
            out.putInt(entry.byteCount()).putInt(entry.checksum());
            out.putLong(zone.bounds().min()).putLong(zone.bounds().max()).putInt(zone.scale());
            out.put((byte) (zone.hasNulls() ? 1 : 0));
        }
        return out.putInt(crc32c(out.array(), out.position())).array();
    }

    public int rows() {
        return rows;
    }

    public int columns() {
        return entries.size();
    }

    public Zone zone(int column) {
        return entries.get(column).zone();
    }

    /// The size of a column's block as it is stored.
    public int byteCount(int column) {
        return entries.get(column).byteCount();
    }

    /// Fails with XX001 unless `block` is what was written for the column.
    public void verify(int column, byte[] block) {
        Entry entry = entries.get(column);
        if (block.length != entry.byteCount() || crc32c(block, block.length) != entry.checksum()) {
            throw SqlError.of(SqlState.DATA_CORRUPTED, "block %d of a segment does not match its checksum", column);
        }
    }

    /// Verifies and opens a column's block, which may keep `block` until it is [unpacked][Block#unpacked].
    public Block decode(int column, byte[] block) {
        verify(column, block);
        return BlockReader.read(block, rows, zone(column));
    }

    private static int crc32c(byte[] bytes, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue();
    }
}
