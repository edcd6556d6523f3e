package dev.mart.server.load;

/// How to read a date like 01/02/2024.
public enum DateOrder {
    DMY,
    MDY
}
