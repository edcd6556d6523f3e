/// Tests the web console in headless Chromium, by what it shows and by what its buttons are called.
package dev.mart.cli.console;
