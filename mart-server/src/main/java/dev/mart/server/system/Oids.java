package dev.mart.server.system;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import dev.mart.common.catalog.Role;
import java.util.HashSet;
import java.util.Set;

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

    private final Set<Long> taken = new HashSet<>();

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
