/// Owns the loading of data files: reading CSV, JSON Lines, Parquet and xlsx, inferring a table from them, and turning
/// their values into COPY's formats. The libraries for those formats stay inside this package. It reaches a
/// database only through SQL, so it runs in `mart load` as it does in the naming node. May import the engine
/// and the copy package.
@NullMarked
package dev.mart.server.load;

import org.jspecify.annotations.NullMarked;
