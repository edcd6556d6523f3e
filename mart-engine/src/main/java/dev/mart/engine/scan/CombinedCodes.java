package dev.mart.engine.scan;

import dev.mart.engine.key.KeySpace;
import dev.mart.engine.segment.CodeReader;
import dev.mart.engine.segment.CodedBlock;
import dev.mart.engine.segment.Codes;
import java.util.List;
import java.util.function.BiConsumer;

/// Each row's slot in the space of several blocks' codes. One thread uses it at a time.
final class CombinedCodes implements CodeReader {
    private final List<CodedBlock> blocks;
    private final KeySpace space;
    private int[] places = new int[0];

    CombinedCodes(List<CodedBlock> blocks, KeySpace space) {
        this.blocks = blocks;
        this.space = space;
    }

    @Override
    public void copy(int first, int count, int[] into) {
        combine(count, into, (codes, target) -> codes.copy(first, count, target));
    }

    @Override
    public void gather(int[] rows, int count, int[] into) {
        combine(count, into, (codes, target) -> codes.gather(rows, count, target));
    }

    private void combine(int count, int[] into, BiConsumer<Codes, int[]> read) {
        if (places.length < count) {
            places = new int[count];
        }
        read.accept(blocks.getFirst().codes(), into);
        for (int i = 1; i < blocks.size(); i++) {
            read.accept(blocks.get(i).codes(), places);
            KeySpace.combine(into, space.axes().get(i), places, count);
        }
    }
}
