/// Owns backups: the folder's format, and copying one catalog version out of a cluster and into another.
/// May import the catalog, leader and write packages. Segments pass through it unchanged.
@NullMarked
package dev.mart.server.backup;

import org.jspecify.annotations.NullMarked;
