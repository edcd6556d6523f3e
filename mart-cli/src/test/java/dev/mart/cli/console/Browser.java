package dev.mart.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mart.cli.harness.Chromium;
import dev.mart.cli.testing.Requirements;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/// Chromium, with the checks that the console's tests make of a page. Each waits until the page passes it.
final class Browser extends Chromium {
    private static final int PHONE_PIXELS = 390;
    private static final ConditionFactory PATIENTLY = await().pollInSameThread()
            .pollDelay(Duration.ZERO)
            .pollInterval(Duration.ofMillis(25))
            .atMost(Duration.ofSeconds(30))
            .ignoreExceptions();

    Browser(Path downloads) {
        super(Requirements.program("chromium"), Requirements.program("chromedriver"), downloads);
    }

    /// Clicks a dialog's button, and waits until the dialog has done its work and gone.
    void confirm(String name) {
        click(name);
        eventually(() -> assertThat(texts("dialog")).isEmpty());
    }

    void upload(Path file) {
        eventually(() -> driver.findElement(By.cssSelector("[type=file]")).sendKeys(file.toString()));
    }

    /// Replaces the editor's text at once, as pasting does.
    void paste(String sql) {
        eventually(() -> script(
                "const editor = document.querySelector('.editor').env.editor;"
                        + " editor.setValue(arguments[0], 1); editor.focus()",
                sql));
    }

    /// Types into whatever has the focus.
    void press(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    /// The text of each element that a CSS selector finds.
    List<String> texts(String selector) {
        return strings("return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)", selector);
    }

    void awaitText(String selector, String... parts) {
        eventually(() ->
                assertThat(String.join("\n", texts(selector))).as(selector).contains(parts));
    }

    /// Waits until the grid shows just these rows, each as in `1|north|NULL`.
    void awaitRows(String... rows) {
        eventually(() ->
                assertThat(strings("""
                    return [...document.querySelectorAll('[role=rowgroup] [role=row]')].map((row) =>
                        [...row.querySelectorAll('[role=cell]')].map((cell) => cell.textContent).join('|'))
                    """)).as(() -> texts("main").toString()).containsExactly(rows));
    }

    /// The kind of the chart that is drawn, then its labels, then the values of its first series.
    void awaitChart(String... parts) {
        eventually(() -> assertThat(strings("""
            const { config, data } = Chart.getChart(document.querySelector('canvas'));
            return [config.type, data.labels.join(), data.datasets[0].data.join()];
            """)).containsExactly(parts));
    }

    /// What the page has logged since the last call: uncaught errors, missing files and breaches of the content
    /// security policy, but not the API's refusals, which the page shows.
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches("\\S+/api/v1/\\S+ - Failed to load resource.*"))
                .toList();
    }

    /// With `-Dconsole.screenshots=FOLDER`, saves the page there: narrow and wide, dark and light.
    void photograph(String name) throws IOException {
        String folder = System.getProperty("console.screenshots");
        if (folder == null) {
            return;
        }
        for (int width : List.of(PHONE_PIXELS, DESKTOP_PIXELS)) {
            for (String theme : List.of("dark", "light")) {
                resize(width);
                driver.executeCdpCommand(
                        "Emulation.setEmulatedMedia",
                        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
                driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
                Files.write(
                        Files.createDirectories(Path.of(folder)).resolve("%s-%d-%s.png".formatted(name, width, theme)),
                        driver.getScreenshotAs(OutputType.BYTES));
            }
        }
    }

    static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
        PATIENTLY.untilAsserted(assertion);
    }

    private List<String> strings(String source, Object... arguments) {
        return ((List<?>) script(source, arguments))
                .stream().map(String::valueOf).toList();
    }
}
