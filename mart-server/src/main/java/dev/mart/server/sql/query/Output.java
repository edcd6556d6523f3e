package dev.mart.server.sql.query;

/// A named column of a query's result.
public record Output(String name, Operand operand) {}
