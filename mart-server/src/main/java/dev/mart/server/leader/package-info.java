/// Owns what a naming node has for as long as it leads: the catalog store, its view of the workers, and the record of
/// what is in use. May import the catalog and scheduler packages. Knows nothing of rows or of the election.
@NullMarked
package dev.mart.server.leader;

import org.jspecify.annotations.NullMarked;
