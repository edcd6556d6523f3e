/// Owns sessions: their transactions, prepared statements and portals, and the running of each command. May import
/// the sql, planner, scheduler, cluster, settings and copy packages. Knows nothing of protocols or sockets.
@NullMarked
package dev.mart.server.session;

import org.jspecify.annotations.NullMarked;
