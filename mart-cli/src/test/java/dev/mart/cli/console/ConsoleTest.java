package dev.mart.cli.console;

import static dev.mart.cli.console.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.local.LocalCluster;
import dev.mart.cli.testing.TestCluster;
import dev.mart.server.cluster.WorkerNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

class ConsoleTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(2);

    /// Would end a comment, a string and a name, and run as a formula or as HTML.
    private static final String MARKUP = "=<img src=x id=planted>*/'\"";

    @TempDir
    static Path folder;

    private static Browser browser;

    @BeforeAll
    static void start() {
        browser = new Browser(folder);
        browser.open("http://127.0.0.1:" + CLUSTER.nodes().naming().httpPort());
        signIn("admin", TestCluster.PASSWORD);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void nothingWentWrongUnseen() {
        List<String> planted = browser.texts("#planted");
        browser.script("location.hash = '/none'; sessionStorage.clear()");
        browser.awaitText("main", "no such page");
        assertThat(planted).isEmpty();
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void twoUploadsBecomeADataSetThatJdbcCanQuery() throws IOException {
        browser.click("Tables");
        browser.awaitText("main", "No tables yet");
        browser.photograph("empty");
        browser.click("Upload a file");
        browser.upload(Files.writeString(
                folder.resolve("sale.csv"), "id,shop_id,amount\n1,1,10\n2,1,5\n3,2,7\n4,9,100\n5,2,1\n"));
        browser.awaitRows("1|1|10", "2|1|5", "3|2|7", "4|9|100", "5|2|1");
        browser.click("Fragment by");
        browser.photograph("upload");
        browser.click("Load 5 rows");
        browser.click("Upload another");
        browser.upload(
                Files.writeString(folder.resolve("shops.csv"), "id,city\n1,Oslo\n2,<b id=planted>Bergen\n3,Voss\n"));
        browser.click("Dimension");
        browser.click("Load 3 rows");

        browser.click("Build a data set");
        addTable("sale");
        addTable("shops");
        browser.awaitText("aside", "sale.shop_id = id", "map-side");
        browser.click("full");
        browser.click("Filter");
        browser.choose("Column", "amount");
        browser.choose("Test", "is not");
        browser.fill("Value", "1");
        browser.click("Calculate");
        browser.fill("New column", "gross");
        browser.fill("Formula", "amount * 2");
        browser.click("Pick columns");
        browser.click("shop_id");
        browser.fill("Rename city", "town");
        browser.click("Group");
        browser.choose("Group by", "town");
        browser.choose("Total", "sum");
        browser.choose("Of", "gross");
        String[] totals = {"<b id=planted>Bergen|14", "Oslo|30", "Voss|NULL", "NULL|200"};
        browser.awaitRows(totals);
        browser.click("Chart");
        browser.awaitChart("bar", "<b id=planted>Bergen,Oslo,Voss,NULL", "14,30,,200");
        browser.photograph("builder");
        save("by_town");
        CLUSTER.assertQuery("SELECT town, sum_gross FROM by_town ORDER BY town").containsExactly(totals);

        browser.click("Data sets");
        browser.awaitText("main", "sale, shops");
        browser.photograph("datasets");
        browser.click("by_town");
        browser.awaitRows(totals);
        browser.click("inner");
        browser.fill("Name of the total", "total");
        browser.click("Save");
        browser.click("Save");
        browser.click("Its columns have changed. Make the view anew, which drops its grants.");
        browser.confirm("Save");
        assertThat(CLUSTER.queryLong("SELECT sum(total) FROM by_town")).isEqualTo(44);

        browser.click("Tables");
        browser.awaitText("main", "Skew", "fragment key");
        browser.photograph("tables");
        browser.click("shops");
        browser.awaitText("main", "Held whole by");
    }

    @Test
    void aJoinThatMovesAndMultipliesRowsIsExplained() throws IOException {
        CLUSTER.execute("""
            CREATE TABLE visit (a int, day int) FRAGMENT BY (day); INSERT INTO visit VALUES (1, 1), (2, 2);
            CREATE TABLE basket (b int, bought int) FRAGMENT BY (b); INSERT INTO basket VALUES (1, 1), (2, 1), (3, 1)
            """);
        newDataSet();
        addTable("visit");
        addTable("basket");
        browser.awaitText(".output", "Connect a column of basket");
        browser.click("basket", "bought");
        browser.click("visit", "day");
        browser.click("full");
        browser.awaitText("aside", "reduce-side", "basket FRAGMENT BY (bought)", "3 rows of basket share one key");
        browser.photograph("advice");
        browser.click("Plan");
        browser.awaitText(".plan-step", "Scan visit", "Repartition by bought");
        browser.photograph("join-plan");
        browser.reload();
        browser.awaitText(".status", "4 rows");
    }

    @Test
    void aForeignKeyJoinsTablesWhateverTheirColumnsAreCalled() {
        CLUSTER.execute("""
            CREATE DIMENSION TABLE seat (line int, place int, id int, PRIMARY KEY (line, place));
            CREATE TABLE ticket (seat_id int, a int, b int, FOREIGN KEY (a, b) REFERENCES seat);
            INSERT INTO seat VALUES (1, 1, 7), (1, 2, 8); INSERT INTO ticket VALUES (7, 1, 2)
            """);
        newDataSet();
        addTable("ticket");
        browser.click("Add table");
        browser.press("sea", Keys.ENTER);
        browser.awaitRows("7|1|2|1|2|8");
    }

    @Test
    void eachKindOfJoinKeepsItsRowsAndShowsItsSql() {
        CLUSTER.execute("""
            CREATE DIMENSION TABLE shop (id int PRIMARY KEY); CREATE TABLE sale (shop_id int);
            INSERT INTO shop VALUES (1); INSERT INTO sale VALUES (2)
            """);
        newDataSet();
        addTable("sale");
        addTable("shop");
        browser.click("left");
        browser.awaitRows("2|NULL");
        browser.click("right");
        browser.awaitRows("NULL|1");
        browser.click("SQL");
        browser.awaitText(".output pre", "RIGHT JOIN");
        CLUSTER.assertQuery(browser.texts(".output pre").getFirst()).containsExactly("NULL|1");
    }

    @Test
    void theOtherThemeChangesTheColoursAndOutlastsAReload() {
        String ink = "return getComputedStyle(document.body).color";
        Object first = browser.script(ink);
        browser.click("Switch theme");
        browser.reload();
        browser.awaitText(".user", "admin");
        assertThat(browser.script(ink)).isNotEqualTo(first);
        browser.click("Switch theme");
        assertThat(browser.script(ink)).isEqualTo(first);
        // A chosen theme would override those in which the other tests take their screenshots.
        browser.script("localStorage.removeItem('mart.theme')");
    }

    @Test
    void aSlowPreviewShowsASampleAndSaysSo() throws IOException {
        CLUSTER.execute("CREATE TABLE event AS SELECT n FROM generate_series(1, 1000001) AS n");
        newDataSet();
        addTable("event");
        // Holds back the answer to the exact query until the sample has been seen.
        browser.script("""
            const [send, released] = [fetch, new Promise((release) => (globalThis.release = release))];
            globalThis.fetch = (url, options) =>
                (/LIMIT 100000/.test(options.body) ? Promise.resolve() : released).then(() => send(url, options));
            """);
        browser.click("Group");
        browser.awaitRows("100000");
        browser.awaitText(".output", "from only 100,000 rows of event", "Updating");
        browser.photograph("sample");
        browser.script("release()");
        browser.awaitRows("1000001");
        assertThat(browser.texts(".output .note")).isEmpty();
    }

    @Test
    void namesAndValuesStayText() throws IOException {
        String name = '"' + MARKUP.replace("\"", "\"\"") + '"';
        CLUSTER.execute("CREATE TABLE %s (%s text, n int); INSERT INTO %s VALUES ('%s', -1), ('other', 2)"
                .formatted(name, name, name, MARKUP.replace("'", "''")));
        browser.click("Tables");
        browser.click("Rows");
        browser.awaitText("h2", MARKUP);
        browser.awaitText("[role=cell]", MARKUP);
        assertThat(browser.texts("#planted")).isEmpty();

        newDataSet();
        addTable(MARKUP);
        browser.click("Filter");
        browser.choose("Column", MARKUP);
        browser.fill("Value", MARKUP);
        browser.awaitRows(MARKUP + "|-1");
        save(MARKUP + "2");
        browser.reload();
        browser.awaitRows(MARKUP + "|-1");
        browser.click("CSV");
        String field = "\"'" + name.substring(1);
        eventually(() -> assertThat(Files.readString(folder.resolve("result.csv")))
                .isEqualTo("\uFEFF" + field + ",\"n\"\r\n" + field + ",-1\r\n"));

        browser.click("Calculate");
        browser.fill("New column", "x");
        for (String formula : List.of("1) FROM step_1; SELECT (1", "n || '", "1 -- note")) {
            browser.fill("Formula", "n + length(';')");
            browser.awaitRows(MARKUP + "|-1|0");
            browser.fill("Formula", formula);
            browser.awaitText(".output", "Step 2: close every quote");
        }
    }

    @Test
    void theEditorCompletesMarksErrorsAndShowsPlans() throws IOException {
        CLUSTER.execute("CREATE TABLE sale AS SELECT n % 2 AS region, n AS amount FROM generate_series(1, 4) AS n");
        browser.click("Query");
        browser.click("sale");
        browser.awaitText("aside", "region", "amount");
        browser.paste("SELECT 1 FROM sale s ORDER BY s");
        browser.press(".am");
        browser.awaitText(".ace_autocomplete", "integer");
        browser.press(Keys.ENTER);
        browser.awaitText(".editor", "s.amount");

        run("SELECT '😀',\n  '😀', amuont FROM sale");
        browser.awaitText(".problem", "column \"amuont\" does not exist", "42703");
        assertThat(browser.script("""
            const { session } = document.querySelector('.editor').env.editor;
            return session.getTextRange(Object.values(session.getMarkers()).find((m) => m.clazz === 'error-mark').range);
            """)).isEqualTo("amuont");
        browser.photograph("error");

        run("SELECT ';'; SELECT region, sum(amount) FROM sale GROUP BY 1 ORDER BY 1;");
        browser.awaitRows("0|6", "1|4");
        browser.photograph("query");
        browser.click("Chart");
        browser.click("Line");
        browser.awaitChart("line", "0,1", "6,4");
        browser.click("Pie");
        browser.awaitChart("pie", "0,1", "6,4");
        browser.photograph("chart");
        browser.click("Profile");
        browser.awaitText(".plan-step", "Scan sale", "4 rows ·", " ms");
        browser.photograph("plan");
        browser.click("Save as data set");
        browser.fill("Name", "by_region");
        browser.confirm("Save");
        CLUSTER.assertQuery("TABLE by_region").containsExactly("0|6", "1|4");
    }

    @Test
    void theKeyboardProfilesAQueryAndLeavesTheEditor() {
        browser.click("Query");
        browser.paste("SELECT 1");
        browser.press(Keys.chord(Keys.CONTROL, Keys.SHIFT, Keys.ENTER));
        browser.awaitText(".plan-step", "Values", " ms");
        String isInEditor = "return document.activeElement.closest('.editor') !== null";
        assertThat(browser.script(isInEditor)).isEqualTo(true);
        browser.press(Keys.ESCAPE);
        browser.press(Keys.TAB);
        assertThat(browser.script(isInEditor)).isEqualTo(false);
    }

    @Test
    void aLargeResultScrollsAndALongQueryIsCancelled() {
        browser.click("Query");
        run("SELECT n FROM generate_series(1, 900000000000) AS n");
        browser.click("Rows");
        browser.awaitText(".status", "First 100,000 rows");
        eventually(() -> {
            browser.script("document.querySelector('.grid').scrollTop = 1e9");
            assertThat(browser.texts("[role=rowheader]")).contains("100000").hasSizeLessThan(100);
        });

        run("SELECT sum(n % 7) FROM generate_series(1, 900000000000) AS n");
        browser.click("Cluster");
        browser.awaitText("main", "sum(n % 7)");
        browser.click("Query");
        browser.awaitText("h1", "Query");
        browser.click("Cancel");
        browser.awaitText("main", "The statement was stopped");
        browser.click("Cluster");
        browser.awaitText("main", "Nothing is running");
    }

    @Test
    void aJoinStoppedByASettingShowsAsAWarning() throws IOException {
        CLUSTER.execute("CREATE TABLE t AS SELECT n, 1 AS k FROM generate_series(1, 100) AS n");
        browser.click("Settings");
        browser.click("Change join.grid.maxrow");
        browser.fill("Value", "many");
        browser.click("Apply");
        browser.awaitText("dialog .problem", "22023");
        browser.fill("Value", "500");
        browser.confirm("Apply");
        browser.photograph("settings");
        browser.click("Query");
        run("SELECT sum(a.n * b.n) FROM t a JOIN t b USING (k)");
        browser.awaitText(".problem", "more than 500 rows");
        browser.click("Cluster");
        browser.awaitText("main", "the limit set by join.grid.maxrow");
        browser.photograph("cluster");
        browser.click("Settings");
        browser.click("Reset");
        browser.confirm("Reset");
        CLUSTER.assertQuery("SHOW join.grid.maxrow").containsExactly("1000000000");
    }

    @Test
    void aWorkerIsAddedAndDrained() {
        LocalCluster nodes = CLUSTER.nodes();
        try (WorkerNode spare = WorkerNode.start(
                nodes.nodeOptions(nodes.workerFolder(9)), nodes.zooKeeper().connectString(), false)) {
            String address = "127.0.0.1:" + spare.worker().port();
            browser.click("Cluster");
            browser.click("Add worker");
            browser.fill("Address", address);
            browser.confirm("Add");
            browser.awaitText(".stats", "3 of 3");
            browser.click("Drain " + address);
            browser.confirm("Drain");
            browser.awaitText("main", "2 of 2", "waiting");
        }
    }

    @Test
    void anImportIsScheduledPausedAndChanged() throws IOException {
        CLUSTER.execute("CREATE TABLE summary (n int)");
        browser.click("Imports");
        browser.click("New import");
        browser.fill("Name", "fresh");
        browser.photograph("import-form");
        browser.click("Mart");
        browser.fill("Query", "SELECT 42 AS n");
        browser.choose("Each run", "Replace all rows");
        browser.fill("Schedule", "* * * * * *");
        browser.confirm("Create");
        browser.awaitText("main", "schedule", "succeeded");
        browser.click("Pause");
        // A run may be under way, and an import is only changed between runs.
        browser.awaitText("main", "paused", "Run now");
        browser.photograph("imports");
        CLUSTER.assertQuery("TABLE summary").containsExactly("42");

        browser.click("Edit fresh");
        browser.fill("Query", "SELECT 43 AS n");
        browser.choose("Each run", "Add the new rows");
        browser.fill("Watermark column", "n");
        browser.fill("Schedule", "");
        browser.photograph("import-edit");
        browser.confirm("Save");
        browser.click("Resume");
        browser.awaitText("main", "By hand");
        browser.click("Run now");
        browser.awaitText("main", "It has read up to 43");
        CLUSTER.assertQuery("TABLE summary ORDER BY n").containsExactly("42", "43");
        browser.click("Start over");
        browser.confirm("Forget the watermark");
        CLUSTER.assertQuery("SELECT watermark FROM mart.imports").containsExactly("NULL");
        browser.click("Delete");
        browser.confirm("Delete");
        browser.awaitText("main", "No imports yet");
    }

    @Test
    void aNewUserSignsInUntilTheirPasswordChanges() throws IOException {
        CLUSTER.execute("CREATE TABLE sale AS SELECT 7 AS n");
        browser.click("Users");
        browser.click("New user");
        browser.fill("Name", "Åse");
        browser.fill("Password", "it's: æ");
        browser.click("Reads every table");
        browser.confirm("Create");
        browser.awaitText("main", "Åse", "Reads every table");
        browser.photograph("users");
        browser.click("Sign out");
        browser.fill("Password", "wrong");
        browser.click("Sign in");
        browser.awaitText(".problem", "password is wrong");
        browser.photograph("sign-in");

        signIn("Åse", "it's: æ");
        browser.click("Tables");
        browser.click("Rows");
        browser.awaitRows("7");
        browser.click("Cluster");
        browser.awaitText(".problem", "42501");
        CLUSTER.execute("ALTER USER \"Åse\" PASSWORD 'another'");
        browser.awaitText("h1", "Sign in");
        signIn("admin", TestCluster.PASSWORD);
        CLUSTER.execute("DROP USER \"Åse\"");
    }

    private static void signIn(String user, String password) {
        browser.fill("User", user);
        browser.fill("Password", password);
        browser.click("Sign in");
        browser.awaitText(".user", user);
    }

    private static void run(String sql) {
        browser.paste(sql);
        browser.press(Keys.chord(Keys.CONTROL, Keys.ENTER));
    }

    private static void newDataSet() {
        browser.click("Data sets");
        browser.click("New data set");
    }

    private static void addTable(String name) {
        browser.click("Add table");
        browser.confirm(name);
    }

    private static void save(String name) {
        browser.click("Save");
        browser.fill("Name", name);
        browser.confirm("Save");
    }
}
