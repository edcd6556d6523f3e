/// Runs SQLite's logic tests, which come out of a jar, through the JDBC driver. Knows Mart only by its protocol.
@NullMarked
package dev.mart.bench.logic;

import org.jspecify.annotations.NullMarked;
