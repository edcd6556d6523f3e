package dev.mart.engine.staging;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.key.KeyTable;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Repeats;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One dictionary for all the waiting rows of a column, for as long as it has few distinct texts. It only grows, so a
/// code means the same in each later state of it. Any thread may call.
final class SharedTexts {
    private static final int MAX_ENTRIES = 1 << 12;
    private static final int NULL_CODE = 0;

    /// Null until a column is seen to repeat.
    private @Nullable KeyTable codes;
    private FlatVector entries = FlatVector.repeat(Layout.TEXT, Value.NULL, 1);
    private volatile long retainedBytes;

    /// The same values: as a [DictionaryVector] over this dictionary with no [Vector#NULL_ROW], or else flat.
    Vector recode(Vector texts) {
        Vector folded = texts instanceof DictionaryVector ? texts : Repeats.fold(texts.flatten());
        if (folded instanceof DictionaryVector coded && coded.sharesShortTexts()) {
            return codesOf(coded.dictionary())
                    .<Vector>map(known -> new DictionaryVector(
                            Rows.gather(known.codes(), coded.codes(), coded.size(), NULL_CODE), known.dictionary()))
                    .orElseGet(coded::flatten);
        }
        // A batch too short to show its repeats should not end the coding of the rows around it.
        TextVector flat = (TextVector) folded.flatten();
        boolean joins = retainedBytes > 0 && flat.longestBytes() <= DictionaryVector.MAX_SHARED_TEXT_BYTES;
        return joins ? codesOf(flat).<Vector>map(known -> known).orElse(flat) : flat;
    }

    /// Adds the texts that are new. Empty if there may be no room for them.
    private synchronized Optional<DictionaryVector> codesOf(FlatVector texts) {
        if (entries.size() > MAX_ENTRIES || texts.size() > MAX_ENTRIES) {
            return Optional.empty();
        }
        if (codes == null) {
            codes = new KeyTable(List.of(Layout.TEXT));
            var _ = codes.insert(new Batch(List.of(entries), 1));
        }
        int[] found = codes.insert(new Batch(List.of(texts), texts.size()));
        if (codes.size() > entries.size()) {
            entries = codes.keys(0, codes.size()).column(0).flatten();
        }
        retainedBytes = codes.retainedBytes() + entries.retainedBytes();
        return Optional.of(new DictionaryVector(found, entries));
    }

    long retainedBytes() {
        return retainedBytes;
    }
}
