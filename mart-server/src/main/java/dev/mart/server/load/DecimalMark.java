package dev.mart.server.load;

/// What parts a number's fraction from the rest. The other mark may group its thousands.
public enum DecimalMark {
    POINT,
    COMMA
}
