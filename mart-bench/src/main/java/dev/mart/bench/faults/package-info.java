/// Owns the fault run: a cluster of child processes, clients that keep an account of what it has promised them, and
/// the faults done to it. It touches only the processes, folders and loopback ports that it made itself.
@NullMarked
package dev.mart.bench.faults;

import org.jspecify.annotations.NullMarked;
