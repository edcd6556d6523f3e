package dev.mart.engine.segment;

import com.google.common.collect.ImmutableList;

/// What a stored block holds. Its first byte is the constant's position here, so new ones go at the end.
enum BlockForm {
    INTEGER_RANGE,
    DECIMAL_RANGE,
    DICTIONARY,
    INTEGERS,
    DECIMALS,
    BIG_DECIMALS,
    DOUBLES,
    TEXT,
    INTERVALS;

    static final ImmutableList<BlockForm> BY_TAG = ImmutableList.copyOf(values());
}
