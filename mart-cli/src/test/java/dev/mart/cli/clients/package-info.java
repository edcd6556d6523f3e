/// Runs real clients against Mart and PostgreSQL, which must tell them the same about the same tables.
package dev.mart.cli.clients;
