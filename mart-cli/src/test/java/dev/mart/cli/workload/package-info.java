/// Tests that whole workloads from outside the checkout get PostgreSQL's answers.
package dev.mart.cli.workload;
