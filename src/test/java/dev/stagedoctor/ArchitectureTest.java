package dev.stagedoctor;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String[] CORE = {
        "dev.stagedoctor.run..", "dev.stagedoctor.ingest..", "dev.stagedoctor.diagnosis..", "dev.stagedoctor.report.."
    };
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.stagedoctor");

    @Test
    void theCoreIsPlainJava() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.quarkus..", "io.vertx..", "jakarta..", "org.hibernate..", "java.sql..", "java.net.http..")
                .check(PRODUCT);
    }

    @Test
    void theCoreKnowsNothingOfTheService() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat(resideInAPackage("dev.stagedoctor..").and(resideOutsideOfPackages(CORE)))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({
        "run, ingest",
        "run, diagnosis",
        "run, report",
        "ingest, diagnosis",
        "ingest, report",
        "diagnosis, ingest",
        "diagnosis, report"
    })
    void bytesFlowOneWay(String earlier, String later) {
        noClasses()
                .that()
                .resideInAPackage("dev.stagedoctor." + earlier + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.stagedoctor." + later + "..")
                .check(PRODUCT);
    }
}
