/// Owns where segments live: sharing the fragments out, moving them, replacing lost copies and deleting what nothing
/// needs. May import the catalog and leader packages. Knows nothing of rows or transactions.
@NullMarked
package dev.mart.server.placement;

import org.jspecify.annotations.NullMarked;
