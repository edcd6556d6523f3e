package dev.mart.server.backup;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.mart.common.catalog.Access;
import dev.mart.common.catalog.Acl;
import dev.mart.common.catalog.ForeignKey;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Role;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.SegmentData;
import dev.mart.server.catalog.Change;
import dev.mart.server.catalog.ClusterState;
import dev.mart.server.catalog.StoredImport;
import dev.mart.server.catalog.Znodes;
import dev.mart.server.leader.Term;
import dev.mart.server.write.WrittenPart;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/// Copies a backup into a cluster that has no tables. Fragments are placed anew, so the cluster may be of any size.
public final class Restore {
    /// A catalog with more definitions than this is committed in several steps, each of whole tables.
    private static final int DEFINITION_BYTES_PER_COMMIT = 500_000;

    private final Term term;
    private final BackupFolder folder;
    private final Manifest manifest;
    /// Tables, views and parts get new ids, so that nothing left by a restore that failed is in the way.
    private final Map<UUID, UUID> newIds = new HashMap<>();
    private final Map<UUID, List<WrittenPart>> written = new HashMap<>();
    private final LongSummaryStatistics copied = new LongSummaryStatistics();

    private Restore(Term term, BackupFolder folder, Manifest manifest) {
        this.term = term;
        this.folder = folder;
        this.manifest = manifest;
    }

    /// Nothing shows until every segment has been checked and stored. Users and settings that the cluster already has
    /// are left as they are.
    public static BackupSummary run(Term term, Path path) {
        BackupFolder folder = new BackupFolder(path);
        try {
            Manifest manifest = folder.readManifest()
                    .orElseThrow(() -> SqlError.of(SqlState.UNDEFINED_OBJECT, "there is no backup in \"%s\"", path));
            return new Restore(term, folder, manifest).run();
        } catch (IOException e) {
            throw SqlError.of(SqlState.IO_ERROR, "could not read the backup in \"%s\": %s", path, e)
                    .causedBy(e);
        }
    }

    private BackupSummary run() throws IOException {
        ClusterState state = term.state();
        if (!state.catalog().relations().isEmpty()) {
            throw SqlError.of(
                            SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                            "cannot restore into a cluster that has tables or views")
                    .hint("Drop them, or start a new cluster.");
        }
        if (manifest.cluster().fragments() != state.identity().fragments()) {
            throw SqlError.of(
                    SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "the backup has %d fragments, but the cluster has %d",
                    manifest.cluster().fragments(),
                    state.identity().fragments());
        }
        try {
            List<Relation> relations = new ArrayList<>();
            for (Table table : manifest.tables()) {
                relations.add(store(table));
            }
            manifest.views()
                    .forEach(view -> relations.add(new View(
                            newId(view.id()),
                            view.qualifiedName(),
                            view.sql(),
                            view.searchPath(),
                            view.columns(),
                            Lists.transform(view.dependencies(), this::newId),
                            view.sources().entrySet().stream()
                                    .collect(
                                            Collectors.toMap(source -> newId(source.getKey()), Map.Entry::getValue)))));
            // Tables go last, because a restore that fails can be repeated only while there are none.
            term.store().commit(this::withUsersSchemasAndSettings);
            for (StoredImport stored : manifest.imports()) {
                term.store()
                        .commit(now -> now.imports().containsKey(stored.name())
                                ? now
                                : now.with(stored.restored(System.currentTimeMillis())));
            }
            commit(relations);
            return BackupSummary.of(manifest, copied);
        } finally {
            written.values().forEach(parts -> parts.forEach(WrittenPart::close));
        }
    }

    private Table store(Table table) throws IOException {
        TableDefinition old = table.definition();
        List<WrittenPart> parts = written.computeIfAbsent(newId(old.id()), _ -> new ArrayList<>());
        // Bitmaps go last, when the parts that they are for have their new ids.
        for (Part part : ImmutableList.sortedCopyOf(Comparator.comparing(Part::holdsBitmaps), table.parts())) {
            parts.add(WrittenPart.copyOf(term, part, old.dimension(), this::newId, id -> {
                SegmentData segment = folder.read(id);
                copied.accept(segment.bytes());
                return segment;
            }));
            newIds.put(part.id(), parts.getLast().part().id());
        }
        return new Table(
                new TableDefinition(
                        newId(old.id()),
                        old.qualifiedName(),
                        old.dimension(),
                        old.columns(),
                        old.primaryKey(),
                        old.fragmentBy(),
                        old.sortBy(),
                        Lists.transform(
                                old.foreignKeys(),
                                key -> new ForeignKey(key.name(), key.columns(), newId(key.table()))),
                        old.storage().withId(newId(old.id()))),
                Lists.transform(parts, WrittenPart::part),
                table.marks());
    }

    private void commit(List<Relation> relations) {
        List<Change> changes = new ArrayList<>();
        Map<UUID, Acl> acls = manifest.access().relations().entrySet().stream()
                .collect(Collectors.toMap(entry -> newId(entry.getKey()), Map.Entry::getValue));
        List<WrittenPart> parts = new ArrayList<>();
        int bytes = 0;
        for (Relation relation : relations) {
            Acl acl = acls.getOrDefault(relation.id(), Access.INITIAL.acl(Securable.of(relation)));
            changes.add(new Change.Restore(relation, acl));
            parts.addAll(written.getOrDefault(relation.id(), List.of()));
            bytes += Znodes.encode(relation instanceof Table table ? table.definition() : relation).length
                    + Znodes.encode(acl).length;
            if (bytes > DEFINITION_BYTES_PER_COMMIT) {
                WrittenPart.commit(term, parts, changes);
                changes.clear();
                parts.clear();
                bytes = 0;
            }
        }
        WrittenPart.commit(term, parts, changes);
    }

    private ClusterState withUsersSchemasAndSettings(ClusterState state) {
        Map<String, String> settings = new HashMap<>(manifest.settings());
        settings.putAll(state.settings());
        return new ClusterState(
                state.identity(),
                state.catalog()
                        .withSchemas(Sets.union(state.catalog().schemas(), Set.copyOf(manifest.schemas())))
                        .withAccess(restoreAccess(state.catalog().access())),
                state.roster(),
                settings,
                state.imports(),
                state.rolledBack());
    }

    private Access restoreAccess(Access current) {
        Access saved = manifest.access();
        Map<String, Role> roles = new HashMap<>(saved.roles());
        roles.putAll(current.roles());
        Map<String, String> verifiers = new HashMap<>(
                Maps.filterKeys(saved.verifiers(), role -> current.role(role).isEmpty()));
        verifiers.putAll(current.verifiers());
        Map<String, Acl> schemas = new HashMap<>(current.schemas());
        manifest.schemas()
                .forEach(name -> schemas.compute(name, (_, _) -> saved.schemas().get(name)));
        return new Access(roles, verifiers, schemas, current.relations());
    }

    private UUID newId(UUID old) {
        return newIds.computeIfAbsent(old, _ -> UUID.randomUUID());
    }
}
