/// Owns passwords: their stored verifiers, the SCRAM exchange that proves one, and the first administrator's. Knows
/// nothing of sockets or of where verifiers are kept.
@NullMarked
package dev.mart.server.auth;

import org.jspecify.annotations.NullMarked;
