package dev.mart.cli.harness;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/// A headless Chromium that can reach only 127.0.0.1, used as a person would: by what the controls are called. Each
/// action waits until the page allows it. While a dialog is open, actions look only inside it.
public class Chromium implements AutoCloseable {
    protected static final int DESKTOP_PIXELS = 1440;
    private static final int HEIGHT_PIXELS = 860;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration LONGEST_SCRIPT = Duration.ofMinutes(5);
    private static final Duration PAUSE = Duration.ofMillis(25);

    /// Finds a button, link or input by its text, its label or its title. The last match is the newest on the page.
    private static final String FIND = """
        const [within, name] = arguments;
        const root = within ? document.querySelector(`[aria-label="${CSS.escape(within)}"]`)
            : document.querySelector('dialog[open]') ?? document;
        const names = (e) => [e.ariaLabel, e.title, e.innerText, e.querySelector('.name')?.innerText,
            e.labels?.[0]?.querySelector('span')?.innerText, e.labels?.[0]?.innerText];
        const found = [...root.querySelectorAll('button, a, input, select, textarea')]
            .findLast((e) => !e.disabled && names(e).some((text) => text?.trim() === name));
        if (!found) throw new Error(`there is no "${name}" in: ${document.body.innerText}`);
        return found;
        """;

    private static final String OPTION = """
        const [select, text] = arguments;
        const found = [...select.options].find((option) => option.text === text);
        if (!found) throw new Error(`there is no "${text}" among: ${select.innerText}`);
        return found;
        """;

    protected final ChromeDriver driver;

    public Chromium(Path chromium, Path chromedriver, Path downloads) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.toFile())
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
                        .usingDriverExecutable(chromedriver.toFile())
                        .build(),
                options);
        driver.manage().timeouts().scriptTimeout(LONGEST_SCRIPT);
        resize(DESKTOP_PIXELS);
    }

    public void open(String url) {
        driver.get(url);
    }

    public void reload() {
        driver.navigate().refresh();
    }

    public void clearCache() {
        driver.executeCdpCommand("Network.clearBrowserCache", Map.of());
    }

    /// Has each page that is opened from now on run `source` before its own scripts.
    public void runOnEachPage(String source) {
        driver.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", source));
    }

    public void click(String name) {
        click("", name);
    }

    /// Clicks inside the part of the page that is labelled `within`.
    public void click(String within, String name) {
        act(within, name, WebElement::click);
    }

    public void fill(String label, String text) {
        act("", label, input -> input.sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text, Keys.TAB));
    }

    public void choose(String label, String option) {
        act("", label, select -> ((WebElement) requireNonNull(script(OPTION, select, option))).click());
    }

    /// If `source` returns a promise, this waits for its value.
    @CanIgnoreReturnValue
    public @Nullable Object script(String source, Object... arguments) {
        return driver.executeScript(source, arguments);
    }

    protected final void resize(int widthPixels) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", widthPixels, "height", HEIGHT_PIXELS, "deviceScaleFactor", 1, "mobile", false));
    }

    private void act(String within, String name, Consumer<WebElement> action) {
        Stopwatch waited = Stopwatch.createStarted();
        while (true) {
            try {
                action.accept((WebElement) requireNonNull(script(FIND, within, name)));
                return;
            } catch (WebDriverException e) {
                if (waited.elapsed().compareTo(PATIENCE) > 0) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
        }
    }

    @Override
    public void close() {
        driver.quit();
    }
}
