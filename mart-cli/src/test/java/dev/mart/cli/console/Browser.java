package dev.mart.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.mart.cli.testing.Requirements;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/// A headless Chromium that can reach only 127.0.0.1. Each action waits until the page allows it. While a dialog is
/// open, actions look only inside it.
final class Browser implements AutoCloseable {
    private static final Dimension WIDE = new Dimension(1440, 1000);
    private static final Dimension NARROW = new Dimension(500, 1000);
    private static final ConditionFactory PATIENTLY = await().pollInSameThread()
            .pollDelay(Duration.ZERO)
            .pollInterval(Duration.ofMillis(25))
            .atMost(Duration.ofSeconds(30))
            .ignoreExceptions();

    /// Finds a button, link or input by its text, its label or its title. The last match is the newest on the page.
    private static final String FIND = """
        const [within, name] = arguments;
        const root = within ? document.querySelector(`[aria-label="${CSS.escape(within)}"]`)
            : document.querySelector('dialog[open]') ?? document;
        const names = (e) => [e.ariaLabel, e.title, e.innerText, e.querySelector('.name')?.innerText,
            e.labels?.[0]?.querySelector('span')?.innerText, e.labels?.[0]?.innerText];
        return [...root.querySelectorAll('button, a, input, select, textarea')]
            .findLast((e) => !e.disabled && names(e).some((text) => text?.trim() === name));
        """;

    private final ChromeDriver driver;

    Browser(Path downloads) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Requirements.program("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-quic",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            // Chromium's sandbox does not start as root.
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.WARNING.getName()));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                Requirements.program("chromedriver").toFile())
                        .build(),
                options);
        driver.manage().window().setSize(WIDE);
    }

    void open(String url) {
        driver.get(url);
    }

    void reload() {
        driver.navigate().refresh();
    }

    void click(String name) {
        click("", name);
    }

    /// Clicks inside the part of the page that is labelled `within`.
    void click(String within, String name) {
        act(within, name, WebElement::click);
    }

    /// Clicks a dialog's button, and waits until the dialog has done its work and gone.
    void confirm(String name) {
        click(name);
        eventually(() -> assertThat(texts("dialog")).isEmpty());
    }

    void fill(String label, String text) {
        act("", label, input -> input.sendKeys(Keys.chord(Keys.CONTROL, "a"), text, Keys.TAB));
    }

    void choose(String label, String option) {
        act(
                "",
                label,
                select -> select.findElements(By.tagName("option")).stream()
                        .filter(each -> each.getText().equals(option))
                        .findFirst()
                        .orElseThrow()
                        .click());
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

    Object script(String source, Object... arguments) {
        return driver.executeScript(source, arguments);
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

    /// With `-Dconsole.screenshots=FOLDER`, saves the page there, wide and narrow.
    void photograph(String name) throws IOException {
        String folder = System.getProperty("console.screenshots");
        for (Dimension size : folder == null ? List.<Dimension>of() : List.of(NARROW, WIDE)) {
            driver.manage().window().setSize(size);
            driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
            Files.write(
                    Files.createDirectories(Path.of(folder)).resolve(name + "-" + size.getWidth() + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        }
    }

    static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
        PATIENTLY.untilAsserted(assertion);
    }

    private void act(String within, String name, Consumer<WebElement> action) {
        eventually(() -> {
            Object found = script(FIND, within, name);
            assertThat(found).as(() -> "\"" + name + "\" in " + texts("body")).isNotNull();
            action.accept((WebElement) found);
        });
    }

    private List<String> strings(String source, Object... arguments) {
        return ((List<?>) script(source, arguments))
                .stream().map(String::valueOf).toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
