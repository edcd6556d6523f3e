/// Owns who may do what: roles, owners and grants as an immutable value, and the one place that judges them. May
/// import the catalog's records. Knows nothing of SQL, of passwords in the clear, or of where it is stored.
@NullMarked
package dev.mart.common.access;

import org.jspecify.annotations.NullMarked;
