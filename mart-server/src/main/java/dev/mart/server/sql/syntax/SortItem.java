package dev.mart.server.sql.syntax;

/// An item of ORDER BY.
public record SortItem(Term term, boolean descending, boolean nullsFirst) {}
