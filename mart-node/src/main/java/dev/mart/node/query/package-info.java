/// Owns a node's share of each query: the stages of a plan, their tasks, and the messages that reach them. May
/// import `dev.mart.common`, `dev.mart.engine`, `dev.mart.node.exchange` and `dev.mart.node.segment`.
@NullMarked
package dev.mart.node.query;

import org.jspecify.annotations.NullMarked;
