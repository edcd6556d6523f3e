package dev.mart.engine.aligned;

import dev.mart.engine.segment.Codes;
import dev.mart.engine.vector.Bounds;

/// An [Attribute]'s code for each row of one segment, and the `bounds` of those codes.
record AlignedColumn(Codes codes, Bounds bounds) {}
