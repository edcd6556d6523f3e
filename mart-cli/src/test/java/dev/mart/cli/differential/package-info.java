/// Compares Mart with PostgreSQL on seeded random schemas, data and queries, and shrinks a query on which they
/// differ.
package dev.mart.cli.differential;
