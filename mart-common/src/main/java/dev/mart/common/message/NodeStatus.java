package dev.mart.common.message;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A node's state now, and its counters since it started.
///
/// @param run new at each start, so that it tells apart two nodes that run on copies of one data folder
/// @param cluster the cluster that it belongs to, once a leader has spoken to it
/// @param storedBytes the size of its segment store on disk
/// @param queryMemoryBytes what queries and writes hold in its process
/// @param runningQueries the queries that have tasks or undelivered rows here
/// @param queriesRun the queries that it was given tasks of
/// @param sentBytes all that it wrote to other nodes
/// @param sentRows the rows that its tasks sent to other nodes
/// @param dimensionPulls how often a task had to fetch a dimension's segments
/// @param fetchedSegments the segments that it copied from other nodes, for any reason
/// @param servedSegmentBytes the bytes of segments that other nodes copied from it
/// @param repairedSegments the damaged segments that it replaced
public record NodeStatus(
        UUID id,
        UUID run,
        @Nullable UUID cluster,
        long storedBytes,
        long freeDiskBytes,
        long queryMemoryBytes,
        int runningQueries,
        long queriesRun,
        long sentBytes,
        long sentRows,
        long dimensionPulls,
        long fetchedSegments,
        long servedSegmentBytes,
        long repairedSegments) {}
