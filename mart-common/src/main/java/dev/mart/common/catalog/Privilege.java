package dev.mart.common.catalog;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.EnumSet;

/// What can be granted, in the order in which PostgreSQL lists it.
public enum Privilege {
    INSERT,
    SELECT,
    UPDATE,
    DELETE,
    TRUNCATE,
    REFERENCES,
    /// Allows nothing, as there are no triggers.
    TRIGGER,
    USAGE,
    CREATE;

    public static final ImmutableSet<Privilege> ON_RELATIONS = Sets.immutableEnumSet(EnumSet.range(INSERT, TRIGGER));
    public static final ImmutableSet<Privilege> ON_SCHEMAS = Sets.immutableEnumSet(USAGE, CREATE);
}
