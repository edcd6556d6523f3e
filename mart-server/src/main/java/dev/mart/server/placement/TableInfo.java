package dev.mart.server.placement;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Table;
import dev.mart.common.message.Peer;
import dev.mart.common.message.SegmentId;
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/// A table as an operator sees it.
///
/// @param bytes the size of one copy
/// @param fragmentBytes the size of each fragment; a dimension has one
/// @param skew the largest fragment's size over the mean, so 1 if the rows are spread evenly
/// @param version names the table's list of parts: it changes with each write and each compaction
/// @param holders for a dimension, the addresses of the live nodes that have all of this version
public record TableInfo(
        String schema,
        String name,
        boolean dimension,
        long rows,
        long bytes,
        int parts,
        List<Long> fragmentBytes,
        double skew,
        String version,
        List<String> holders) {
    /// Describes every table, in the order of their names.
    public static List<TableInfo> list(Term term) {
        try (Retention.Pin pin = term.retention().pin()) {
            Inventory inventory = Inventory.take(term);
            int fragments = pin.state().placement().fragments();
            return pin.state().catalog().tables().stream()
                    .map(table -> of(table, fragments, inventory))
                    .sorted(Comparator.comparing(TableInfo::schema).thenComparing(TableInfo::name))
                    .toList();
        }
    }

    private static TableInfo of(Table table, int fragments, Inventory inventory) {
        boolean dimension = table.definition().dimension();
        List<Long> sizes = IntStream.range(0, dimension ? 1 : fragments)
                .mapToObj(fragment -> table.parts().stream()
                        .mapToLong(part -> part.fragmentBytes().get(fragment))
                        .sum())
                .toList();
        double skew = table.bytes() == 0 ? 1 : (double) Collections.max(sizes) * sizes.size() / table.bytes();
        String version = HexFormat.of()
                .toHexDigits(Lists.transform(table.parts(), Part::id).hashCode());
        List<SegmentId> segments = SegmentId.of(table.parts(), 0);
        List<String> holders = inventory.nodes().stream()
                .filter(node -> dimension && inventory.of(node.id()).containsAll(segments))
                .map(Peer::address)
                .toList();
        QualifiedName name = table.qualifiedName();
        return new TableInfo(
                name.schema(),
                name.name(),
                dimension,
                table.rows(),
                table.bytes(),
                table.parts().size(),
                sizes,
                skew,
                version,
                holders);
    }
}
