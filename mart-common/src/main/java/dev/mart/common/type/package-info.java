/// Owns SQL types and single values of them. Imports nothing else of Mart's.
@NullMarked
package dev.mart.common.type;

import org.jspecify.annotations.NullMarked;
