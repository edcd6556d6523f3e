/// Tests what clients of the PostgreSQL protocol see: through pgjdbc, through psql, and message by message.
package dev.mart.cli.protocol;
