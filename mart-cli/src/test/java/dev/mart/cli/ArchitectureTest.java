package dev.mart.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.mart.common.catalog.Catalog;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Holds the code to the module diagram of docs/architecture.md.
class ArchitectureTest {
    private static final List<String> MODULES = List.of("common", "engine", "node", "server", "cli");
    private static final JavaClasses MART = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.mart");

    @Test
    void eachModuleImportsOnlyThoseBeforeIt() {
        for (int lower = 0; lower < MODULES.size(); lower++) {
            for (String higher : MODULES.subList(lower + 1, MODULES.size())) {
                noClasses()
                        .that()
                        .resideInAPackage("dev.mart." + MODULES.get(lower) + "..")
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage("dev.mart." + higher + "..")
                        .check(MART);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ':', textBlock = """
        jdk.incubator.vector.. : dev.mart.engine..
        org.rocksdb..          : dev.mart.node.store..
        org.apache.calcite..   : dev.mart.server.sql.. dev.mart.server.planner..
        org.apache.curator..   : dev.mart.server.catalog.. dev.mart.server.cluster.. dev.mart.server.leader..
        org.apache.zookeeper.. : dev.mart.server.catalog.. dev.mart.server.cluster.. dev.mart.server.leader..
        io.netty..             : dev.mart.common.rpc.. dev.mart.server..
        io.vertx..             : dev.mart.server.http..
        picocli..              : dev.mart.cli dev.mart.cli.command..
        dev.hardwood..         : dev.mart.server.load..
        org.dhatim..           : dev.mart.server.load..
        org.openqa..           : dev.mart.cli.harness..
        dev.mart.cli.harness.. : dev.mart.cli.harness..
        """)
    void librariesStayWhereTheyBelong(String library, String homes) {
        noClasses()
                .that()
                .resideOutsideOfPackages(Splitter.on(' ').splitToStream(homes).toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(MART);
    }

    @Test
    void theEngineKnowsNoNetworkAndNoCatalog() {
        noClasses()
                .that()
                .resideInAPackage("dev.mart.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "dev.mart.common.rpc..", "dev.mart.common.message..")
                .orShould()
                .dependOnClassesThat()
                .haveFullyQualifiedName(Catalog.class.getName())
                .check(MART);
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("dev.mart.(*).(*)..").should().beFreeOfCycles().check(MART);
    }
}
