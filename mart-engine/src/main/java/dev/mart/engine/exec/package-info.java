/// Owns running a plan on one node: it turns plan records into sources, and counts what each does. May import every
/// other package of the engine.
@NullMarked
package dev.mart.engine.exec;

import org.jspecify.annotations.NullMarked;
