package dev.mart.engine.vector;

import dev.mart.common.type.Layout;

/// Rows as codes that a [Coding] gives the meaning of, so that work can be done once for each code, or on the codes
/// themselves without ever making the values.
public non-sealed interface CodedVector extends Vector {
    Coding coding();

    /// Puts each row's code, or [Vector#NULL_ROW], at the start of `into`.
    void readCodes(int[] into);

    /// The same rows with other values: `entries` has one for each code, and then one for NULL.
    CodedVector withEntries(FlatVector entries);

    @Override
    default Layout layout() {
        return coding().layout();
    }
}
