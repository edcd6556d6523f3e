package dev.mart.common.catalog;

import java.util.UUID;

/// A table or a view. They share the names of a schema.
public sealed interface Relation permits Table, View {
    UUID id();

    QualifiedName qualifiedName();

    /// `table` or `view`, for messages.
    String kind();
}
