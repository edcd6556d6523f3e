package dev.mart.common.catalog;

import java.util.UUID;

/// That a part's bitmaps delete so many `rows` of another `part`. No row is deleted twice.
public record Deletion(UUID part, long rows) {}
