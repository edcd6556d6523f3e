/// Owns the measures of how a team shares one server: crowds, slow neighbours, cancelling, large results and large
/// catalogs. May import the arena of `speed`, `workload`, and the command's client and harness.
@NullMarked
package dev.mart.bench.sharing;

import org.jspecify.annotations.NullMarked;
