/// Tests of loading files, through the loader as `mart load` runs it and through the REST API.
package dev.mart.cli.load;
