package dev.mart.common.message;

import dev.mart.common.catalog.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/// The segment at `index`, counted from 0, among those of one part and fragment. A dimension has only fragment 0.
public record SegmentId(UUID part, int fragment, int index) {
    public static List<SegmentId> of(Part part, int fragment) {
        int count = part.segmentCounts().get(fragment);
        List<SegmentId> ids = new ArrayList<>(count);
        for (int index = 0; index < count; index++) {
            ids.add(new SegmentId(part.id(), fragment, index));
        }
        return ids;
    }
    /// The segments that `parts` have in one fragment, in order.
    public static List<SegmentId> of(List<Part> parts, int fragment) {
        List<SegmentId> ids = new ArrayList<>();
        for (Part part : parts) {
            ids.addAll(of(part, fragment));
        }
        return ids;
    }

    @Override
    public String toString() {
        return part + "/" + fragment + "/" + index;
    }
}
