package dev.mart.server.http;

import dev.mart.common.catalog.Rights;
import dev.mart.common.catalog.Role;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;

/// Who may call a route.
enum Clearance {
    /// Anyone who can sign in. The route itself must ask what they may see and do.
    USER,
    /// Members of `pg_monitor`.
    MONITOR,
    ADMINISTRATOR;

    void check(Rights rights) {
        if (this == ADMINISTRATOR) {
            rights.requireSuperuser("make this request");
        } else if (this == MONITOR && !rights.actsAs(Role.MONITOR)) {
            throw SqlError.of(
                    SqlState.INSUFFICIENT_PRIVILEGE, "must have privileges of %s to make this request", Role.MONITOR);
        }
    }
}
