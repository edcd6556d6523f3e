/// Puts the naming node together from its parts. May import every package below it.
@NullMarked
package dev.mart.server;

import org.jspecify.annotations.NullMarked;
