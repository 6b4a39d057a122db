package dev.stagedoctor.api;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;

import dev.stagedoctor.Client;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ApiReferenceTest {
    private static final Path FILE = Path.of("openapi", "openapi.yaml");

    @Test
    void theFileIsWhatTheServiceServes() throws IOException {
        String served = given().get("/q/openapi?format=yaml").asString();
        if (Boolean.getBoolean("openapi.write")) {
            Files.writeString(FILE, served);
        }

        assertThat(served.equals(Files.readString(FILE)))
                .withFailMessage("%s is stale. Run: mvn test -Dtest=ApiReferenceTest -Dopenapi.write", FILE)
                .isTrue();
    }

    @Test
    void everyReferenceLeadsToASchema() {
        Response served = given().get("/q/openapi?format=json");
        Stream<String> referred = Pattern.compile("#/components/schemas/(\\w+)")
                .matcher(served.asString())
                .results()
                .map(match -> match.group(1));

        assertThat(referred)
                .contains("Problem")
                .isSubsetOf(served.jsonPath()
                        .<String, Object>getMap("components.schemas")
                        .keySet());
    }

    @Test
    void servesSwaggerUiHealthAndMetricsWithoutCredentials() {
        Client.diagnose("red", "codec-zstd.zstd");

        given().get("/q/swagger-ui/").then().statusCode(200);
        given().get("/q/health/ready").then().statusCode(200).body("checks.name", hasItem(containsString("Database")));
        assertThat(given().get("/q/metrics").asString())
                .contains(
                        "stagedoctor_queue_jobs",
                        "stagedoctor_queue_bytes",
                        "stagedoctor_queue_oldest_seconds",
                        "stagedoctor_diagnosis_duration_seconds_bucket",
                        "stagedoctor_received_bytes_total",
                        "stagedoctor_verdicts_total{verdict=");
    }
}
