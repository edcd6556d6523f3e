package dev.mart.node.segment;

/// What the nodes of a process keep in memory between queries.
///
/// @param headerBytes how much each node may spend on the headers of open segments, and again on bitmaps of deleted
/// rows
public record Caches(BlockCache blocks, DimensionCache dimensions, long headerBytes) {}
