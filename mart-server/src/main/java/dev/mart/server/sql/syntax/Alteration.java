package dev.mart.server.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One action of ALTER TABLE.
public sealed interface Alteration {
    record AddColumn(TableElement.Column column, boolean ifNotExists) implements Alteration {}

    /// `constraint` is a primary or a foreign key.
    record AddConstraint(TableElement constraint) implements Alteration {}

    record DropColumn(Name column, boolean ifExists, boolean cascade) implements Alteration {}

    record DropConstraint(Name constraint, boolean ifExists) implements Alteration {}

    record RenameColumn(Name column, Name name) implements Alteration {}

    /// A null `value` drops the default.
    record SetDefault(Name column, TableElement.@Nullable Default value) implements Alteration {}

    record SetNotNull(Name column, boolean notNull) implements Alteration {}

    record SetType(Name column, TypeName type, @Nullable Term using) implements Alteration {}

    record SetLayout(boolean dimension, List<Name> fragmentBy) implements Alteration {}
}
