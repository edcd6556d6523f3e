/// Tests of `mart sql`: its shell, on a simulated terminal, and its output for scripts.
package dev.mart.cli.shell;
