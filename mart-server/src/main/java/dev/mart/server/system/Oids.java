package dev.mart.server.system;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Relation;
import dev.mart.common.catalog.Role;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Gives objects their OIDs. None is stored: an OID is a hash of the object's name, so it lasts through restarts and
/// restores, and differs only if an object with the same hash comes or goes.
final class Oids {
    static final long DATABASE = 5;
    static final long TABLESPACE = 1663;
    static final long HEAP = 2;
    static final long BTREE = 403;
    static final long DEFAULT_COLLATION = 100;
    static final long ADMIN = 10;
    static final long PG_CATALOG = 11;

    /// Those below are PostgreSQL's own. JDBC reads OIDs as `int`, so none has its top bit set.
    private static final long FIRST = 16_384;

    private static final ImmutableMap<String, Long> WELL_KNOWN = ImmutableMap.of(
            "role " + Role.ADMIN,
            ADMIN,
            "schema pg_catalog",
            PG_CATALOG,
            "schema public",
            2200L,
            "relation pg_catalog.pg_type",
            1247L,
            "relation pg_catalog.pg_proc",
            1255L,
            "relation pg_catalog.pg_class",
            1259L,
            "relation pg_catalog.pg_constraint",
            2606L,
            "relation pg_catalog.pg_namespace",
            2615L);

    /// Every query asks for these, and they change only with the catalog's definitions.
    private static final Cache<Object, ImmutableMap<QualifiedName, Long>> OF_RELATIONS =
            Caffeine.newBuilder().weakKeys().maximumSize(16).build();

    private final Set<Long> taken;

    Oids(Collection<Long> taken) {
        this.taken = new HashSet<>(taken);
    }

    /// Those of all tables and views, the system's too.
    static ImmutableMap<QualifiedName, Long> ofRelations(Catalog catalog) {
        return OF_RELATIONS.get(catalog.definitions(), _ -> {
            Oids oids = new Oids(List.of());
            return Stream.concat(
                            SystemTables.all().stream().map(SystemTable::name),
                            catalog.relations().stream()
                                    .sorted(Comparator.comparing(Relation::id))
                                    .map(Relation::qualifiedName))
                    .collect(ImmutableMap.toImmutableMap(name -> name, name -> oids.next("relation", name.toString())));
        });
    }

    /// Each call gives another, so callers must ask in an order that depends only on the catalog.
    long next(String kind, String name) {
        long oid = of(kind, name);
        while (!taken.add(oid)) {
            oid = oid == Integer.MAX_VALUE ? FIRST : oid + 1;
        }
        return oid;
    }

    /// For an object that only few are told apart from.
    static long of(String kind, String name) {
        String key = kind + " " + name;
        return WELL_KNOWN.getOrDefault(
                key,
                FIRST
                        + Math.floorMod(
                                Hashing.murmur3_32_fixed()
                                        .hashUnencodedChars(key)
                                        .asInt(),
                                Integer.MAX_VALUE - FIRST));
    }
}
