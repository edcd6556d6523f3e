/// Owns the client's side of `mart load`: the connection that it loads through, its progress bar and its file of
/// rejected rows. May import the server's load package.
@NullMarked
package dev.mart.cli.load;

import org.jspecify.annotations.NullMarked;
