package dev.mart.common.type;

/// A named, typed column of a plan or a result.
public record Column(String name, SqlType type) {}
