package dev.mart.engine.segment;

import dev.mart.engine.vector.Coding;

/// A block that has a code for each row. A code past those of its coding is NULL.
public sealed interface CodedBlock extends Block permits RangeBlock, DictionaryBlock {
    Codes codes();

    Coding coding();
}
