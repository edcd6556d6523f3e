/// Owns the naming node's HTTP listener: the health check, the admin REST API and the metrics. Vert.x and Micrometer
/// stay inside this package. May import the session, load, auth, settings, cluster and placement packages.
@NullMarked
package dev.mart.server.http;

import org.jspecify.annotations.NullMarked;
