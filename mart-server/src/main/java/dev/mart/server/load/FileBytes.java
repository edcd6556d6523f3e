package dev.mart.server.load;

import com.google.common.io.CountingInputStream;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;

/// The content of a file, unpacked if it is gzip, which knows how far it has been read.
final class FileBytes implements Closeable {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int SAMPLE_CHARS = 256 << 10;
    private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};

    private final long size;
    private final CountingInputStream stored;
    private final InputStream content;

    FileBytes(Path path) throws IOException {
        size = Files.size(path);
        boolean gzip = isGzip(path);
        stored = new CountingInputStream(Files.newInputStream(path));
        try {
            content = new BufferedInputStream(gzip ? new GZIPInputStream(stored, BUFFER_BYTES) : stored, BUFFER_BYTES);
        } catch (IOException e) {
            stored.close();
            throw e;
        }
    }

    static boolean isGzip(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            return Arrays.equals(in.readNBytes(GZIP_MAGIC.length), GZIP_MAGIC);
        }
    }

    InputStream content() {
        return content;
    }

    /// The content as text, without a byte order mark. Bytes that are not of the encoding make it throw.
    BufferedReader text(Charset encoding) throws IOException {
        BufferedReader text = new BufferedReader(new InputStreamReader(content, encoding.newDecoder()));
        text.mark(1);
        if (text.read() != '\uFEFF') {
            text.reset();
        }
        return text;
    }

    /// The start of a text, which is left to be read again.
    static String sample(BufferedReader text) throws IOException {
        CharBuffer sample = CharBuffer.allocate(SAMPLE_CHARS);
        text.mark(sample.capacity() + 1);
        int read = 0;
        while (read >= 0 && sample.hasRemaining()) {
            read = text.read(sample);
        }
        text.reset();
        return sample.flip().toString();
    }

    double fraction() {
        return size == 0 ? 1 : (double) stored.getCount() / size;
    }

    @Override
    public void close() throws IOException {
        content.close();
    }
}
