/// Owns the errors that clients see and their SQLSTATE codes. Imports nothing else of Mart's.
@NullMarked
package dev.mart.common.error;

import org.jspecify.annotations.NullMarked;
