/// Imports from databases, folders and queries, on real servers.
package dev.mart.cli.imports;
