/// Tests of what a cluster does with its data, through SQL: transactions, copies, failures and changes of size.
package dev.mart.cli.cluster;
