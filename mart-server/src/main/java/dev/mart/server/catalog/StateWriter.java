package dev.mart.server.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Acl;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Placement;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.jspecify.annotations.Nullable;

/// Turns the difference between two states into ZooKeeper operations.
final class StateWriter {
    /// ZooKeeper drops the connection of a client that sends it 1 MB at once.
    private static final int MAX_MULTI_BYTES = 1_000_000;
    private static final int BYTES_PER_OPERATION = 64;

    private final List<Write> writes = new ArrayList<>();
    /// The parts and marks of new storage, which mean nothing until a table's znode names it.
    private final List<Write> partsOfNewTables = new ArrayList<>();
    private final Map<UUID, Long> positions;
    private final Map<UUID, Long> addedParts = new HashMap<>();
    private final List<UUID> removedParts = new ArrayList<>();

    private record Write(Op operation, int bytes) {
        static Write of(Op operation, int dataBytes) {
            return new Write(
                    operation, BYTES_PER_OPERATION + operation.getPath().length() + dataBytes);
        }

        /// A null value makes a znode with no data.
        static Write create(String path, @Nullable Object value) {
            byte[] data = value == null ? new byte[0] : Znodes.encode(value);
            return of(Op.create(path, data, ZooDefs.Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT), data.length);
        }

        static Write delete(String path) {
            return of(Op.delete(path, -1), 0);
        }
    }

    /// `positions` has the position of each committed part.
    StateWriter(Map<UUID, Long> positions) {
        this.positions = positions;
    }

    /// The operations that make the znodes of a cluster with nothing in it.
    static List<Op> ofNewCluster(ClusterIdentity identity) {
        return Stream.of(
                        Write.create(Znodes.IDENTITY, identity),
                        Write.create(Znodes.EPOCH, null),
                        Write.create(Znodes.HEAD, new Znodes.Head(0, identity.id(), false)),
                        Write.create(Znodes.ROSTER, new Roster(List.of(), Placement.empty(identity.fragments()))),
                        Write.create(Znodes.USERS, Map.of()),
                        Write.create(Znodes.SETTINGS, Map.of()),
                        Write.create(Znodes.SCHEMAS, Catalog.EMPTY.schemas()),
                        Write.create(Znodes.TABLES, null),
                        Write.create(Znodes.VIEWS, null),
                        Write.create(Znodes.PARTS, null))
                .map(Write::operation)
                .toList();
    }

    /// The operation that gives a cluster its built-in roles.
    static Op ofFirstRoles() {
        return Write.create(Znodes.ACCESS, Znodes.StoredAccess.of(Access.INITIAL))
                .operation();
    }

    /// The operations, as one `multi` unless they are too many. Only the last `multi` changes the state: any before
    /// it hold parts of new tables.
    List<List<Op>> diff(ClusterState before, ClusterState after) {
        update(Znodes.ROSTER, before.roster(), after.roster());
        writeAccess(before.catalog().access(), after.catalog().access());
        update(Znodes.SETTINGS, before.settings(), after.settings());
        writeImports(before.imports(), after.imports());
        update(Znodes.SCHEMAS, before.catalog().schemas(), after.catalog().schemas());
        for (Relation old : before.catalog().relations()) {
            if (after.catalog().relation(old.id()).isEmpty()) {
                drop(old);
            }
        }
        for (Relation relation : after.catalog().relations()) {
            write(before.catalog().relation(relation.id()).orElse(null), relation);
        }
        return multis();
    }

    /// Brings the positions up to date, once the operations have been committed.
    void committed() {
        removedParts.forEach(positions::remove);
        positions.putAll(addedParts);
    }

    private List<List<Op>> multis() {
        List<List<Write>> indivisible = new ArrayList<>(Lists.partition(partsOfNewTables, 1));
        indivisible.add(writes);
        List<List<Op>> multis = new ArrayList<>(List.of(new ArrayList<>()));
        long room = MAX_MULTI_BYTES;
        for (List<Write> group : indivisible) {
            long bytes = group.stream().mapToLong(Write::bytes).sum();
            if (bytes > MAX_MULTI_BYTES) {
                throw SqlError.of(
                                SqlState.PROGRAM_LIMIT_EXCEEDED, "transaction changes too much of the catalog at once")
                        .detail("It needs " + bytes + " bytes of ZooKeeper, and the limit is " + MAX_MULTI_BYTES + ".")
                        .hint("Create or write fewer tables in each transaction.");
            }
            if (bytes > room) {
                multis.add(new ArrayList<>());
                room = MAX_MULTI_BYTES;
            }
            multis.getLast().addAll(Lists.transform(group, Write::operation));
            room -= bytes;
        }
        return multis;
    }

    /// A dropped table's parts could be too many for one commit, so they are left for [CatalogStore#sweep].
    private void drop(Relation relation) {
        switch (relation) {
            case View view -> writes.add(Write.delete(Znodes.child(Znodes.VIEWS, view.id())));
            case Table table -> {
                writes.add(Write.delete(Znodes.child(Znodes.TABLES, table.id())));
                table.parts().forEach(part -> removedParts.add(part.id()));
            }
        }
    }

    private void write(@Nullable Relation old, Relation relation) {
        switch (relation) {
            case View view when old == null -> writes.add(Write.create(Znodes.child(Znodes.VIEWS, view.id()), view));
            case View view -> update(Znodes.child(Znodes.VIEWS, view.id()), old, view);
            case Table table
            when old instanceof Table before -> {
                if (!table.equals(before)) {
                    update(Znodes.child(Znodes.TABLES, table.id()), before.definition(), table.definition());
                    if (storageOf(before).equals(storageOf(table))) {
                        writeParts(before.parts(), table, writes);
                        writeMarks(before.marks(), table, writes);
                    } else {
                        before.parts().forEach(part -> removedParts.add(part.id()));
                        writeNewStorage(table);
                    }
                }
            }
            case Table table -> {
                writes.add(Write.create(Znodes.child(Znodes.TABLES, table.id()), table.definition()));
                writeNewStorage(table);
            }
        }
    }

    private void writeNewStorage(Table table) {
        partsOfNewTables.add(Write.create(Znodes.parts(storageOf(table)), null));
        writeParts(List.of(), table, partsOfNewTables);
        writeMarks(Map.of(), table, partsOfNewTables);
    }

    private static void writeMarks(Map<String, String> before, Table table, List<Write> into) {
        if (before.equals(table.marks())) {
            return;
        }
        for (String key : Sets.union(before.keySet(), table.marks().keySet())) {
            String value = table.marks().get(key);
            if (!Objects.equals(value, before.get(key))) {
                String path = Znodes.mark(storageOf(table), key);
                if (before.containsKey(key)) {
                    into.add(Write.delete(path));
                }
                if (value != null) {
                    into.add(Write.create(path, new Znodes.StoredMark(key, value)));
                }
            }
        }
    }

    private static UUID storageOf(Table table) {
        return table.definition().storage().id();
    }

    /// A new part is at the end or in the place of others, so the position after its predecessor's is always free.
    private void writeParts(List<Part> before, Table table, List<Write> into) {
        Set<UUID> gone = before.stream().map(Part::id).collect(Collectors.toCollection(LinkedHashSet::new));
        long position = 0;
        for (Part part : table.parts()) {
            if (gone.remove(part.id())) {
                position = requireNonNull(positions.get(part.id()));
            } else {
                addedParts.put(part.id(), ++position);
                into.add(Write.create(
                        Znodes.child(Znodes.parts(storageOf(table)), part.id()),
                        new Znodes.StoredPart(position, part)));
            }
        }
        gone.forEach(part -> into.add(Write.delete(Znodes.child(Znodes.parts(storageOf(table)), part))));
        removedParts.addAll(gone);
    }

    private void writeAccess(Access before, Access after) {
        if (after.equals(before)) {
            return;
        }
        update(Znodes.USERS, before.verifiers(), after.verifiers());
        update(Znodes.ACCESS, Znodes.StoredAccess.of(before), Znodes.StoredAccess.of(after));
        MapDifference<UUID, Acl> acls = Maps.difference(before.relations(), after.relations());
        acls.entriesOnlyOnLeft().keySet().forEach(id -> writes.add(Write.delete(Znodes.child(Znodes.ACCESS, id))));
        acls.entriesOnlyOnRight().forEach((id, acl) -> writes.add(Write.create(Znodes.child(Znodes.ACCESS, id), acl)));
        acls.entriesDiffering()
                .forEach((id, acl) -> update(Znodes.child(Znodes.ACCESS, id), acl.leftValue(), acl.rightValue()));
    }

    private void writeImports(Map<String, StoredImport> before, Map<String, StoredImport> after) {
        if (before.isEmpty() && !after.isEmpty()) {
            writes.add(Write.create(Znodes.IMPORTS, null));
        }
        MapDifference<String, StoredImport> difference = Maps.difference(before, after);
        difference
                .entriesOnlyOnRight()
                .forEach((name, stored) -> writes.add(Write.create(Znodes.ofImport(name), stored)));
        difference
                .entriesDiffering()
                .forEach((name, both) -> update(Znodes.ofImport(name), both.leftValue(), both.rightValue()));
        difference.entriesOnlyOnLeft().keySet().forEach(name -> writes.add(Write.delete(Znodes.ofImport(name))));
        if (!before.isEmpty() && after.isEmpty()) {
            writes.add(Write.delete(Znodes.IMPORTS));
        }
    }

    private void update(String path, @Nullable Object before, Object after) {
        if (!after.equals(before)) {
            byte[] data = Znodes.encode(after);
            writes.add(Write.of(Op.setData(path, data, -1), data.length));
        }
    }
}
