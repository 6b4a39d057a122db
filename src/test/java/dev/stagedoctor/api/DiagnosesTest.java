package dev.stagedoctor.api;

import static dev.stagedoctor.Client.DIAGNOSES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.startsWith;

import com.github.luben.zstd.ZstdInputStream;
import dev.stagedoctor.Client;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.path.json.JsonPath;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class DiagnosesTest {
    private static final byte[] SMALL = Client.log("codec-zstd.zstd");

    private static String unpacked() throws IOException {
        return new String(new ZstdInputStream(new ByteArrayInputStream(SMALL)).readAllBytes(), StandardCharsets.UTF_8);
    }

    @Test
    void answersAWaitingClientWithTheStoredVerdict() {
        String id = Client.diagnose("red", "nightly-04.zstd");

        Client.reader("red")
                .get(DIAGNOSES + "/" + id)
                .then()
                .statusCode(200)
                .body("application.complete", equalTo(true))
                .body("findings.cause", hasItem("DATA_SKEW"));
        Client.reader("red")
                .get(DIAGNOSES + "/" + id + "/stages/10/0")
                .then()
                .body("verdict", equalTo("DATA_SKEW"))
                .body("findings[0].hotKey.columns", contains("plan_id"))
                .body("metrics.executorRunTime.max", greaterThan(0))
                .body("sample.durationMs", not(empty()));
    }

    @Test
    void tellsAClientThatDoesNotWaitWhereToAsk() {
        String location = Client.sending("red", SMALL).post(DIAGNOSES).header("Location");

        Client.as("red").get(location + "?wait=60").then().body("status", equalTo("SUCCEEDED"));
    }

    @Test
    void takesTheBodyWholeUnderCurlsDefaultContentType() throws IOException {
        Client.as("red")
                .contentType("application/x-www-form-urlencoded")
                .body(unpacked())
                .post(DIAGNOSES + "?wait=60")
                .then()
                .body("status", equalTo("SUCCEEDED"));
    }

    @Test
    void readsTheNamedPartsOfARollingLogInTheirOrder() throws IOException {
        String log = unpacked();
        int cut = log.indexOf('\n', log.length() / 2) + 1;
        int tasks = Client.sending("red", SMALL).post(DIAGNOSES + "?wait=60").path("application.tasks");

        Client.as("red")
                .multiPart("file", "events_2_app", log.substring(cut).getBytes(StandardCharsets.UTF_8))
                .multiPart("file", "appstatus_app", new byte[0])
                .multiPart("file", "events_1_app", log.substring(0, cut).getBytes(StandardCharsets.UTF_8))
                .post(DIAGNOSES + "?wait=60")
                .then()
                .body("application.complete", equalTo(true))
                .body("application.tasks", equalTo(tasks))
                .body("warnings", empty());
    }

    @Test
    void failsTheDiagnosisOfAnAttemptThatTheLogLacks() {
        Client.sending("red", SMALL)
                .post(DIAGNOSES + "?wait=60&attempt=7")
                .then()
                .statusCode(200)
                .body("status", equalTo("FAILED"))
                .body("error.code", equalTo("NO_SUCH_ATTEMPT"));
    }

    @ParameterizedTest
    @CsvSource({
        "text/plain,text/plain",
        "text/markdown,text/markdown",
        "'text/markdown;q=0.5, text/plain',text/plain",
        "*/*,application/json"
    })
    void answersInTheAcceptedForm(String accept, String type) {
        String id = Client.diagnose("red", "nightly-04.zstd");

        for (String path : List.of("", "/stages/10/0")) {
            Client.as("red")
                    .accept(accept)
                    .get(DIAGNOSES + "/" + id + path)
                    .then()
                    .contentType(startsWith(type))
                    .body(containsString("plan"));
        }
    }

    @Test
    void pagesThroughEveryStageOnce() {
        String stages = DIAGNOSES + "/" + Client.diagnose("red", "nightly-19.zstd") + "/stages";
        JsonPath all = Client.as("red").get(stages + "?limit=1000").jsonPath();

        List<Integer> paged = new ArrayList<>();
        for (int offset = 0; offset < all.getInt("total") + 7; offset += 7) {
            paged.addAll(Client.as("red")
                    .get(stages + "?limit=7&offset=" + offset)
                    .jsonPath()
                    .getList("items.stageId"));
        }

        assertThat(paged).hasSize(all.getInt("total")).isEqualTo(all.getList("items.stageId"));
    }

    @Test
    void listsNewestFirstByFilter() {
        String query = DIAGNOSES + "?pipeline=" + UUID.randomUUID();
        JsonPath first = Client.sending("red", SMALL)
                .post(query + "&wait=60&runId=r1&label=env:prod")
                .jsonPath();
        JsonPath second = Client.sending("red", Client.log("hot-key-oom.zstd"))
                .post(query + "&wait=60")
                .jsonPath();

        Client.as("red")
                .get(query)
                .then()
                .body("items.id", contains(second.getString("id"), first.getString("id")))
                .body("items[1].labels.env", equalTo("prod"))
                .body("items[1].runId", equalTo("r1"));
        Client.as("red")
                .get(query + "&limit=1&offset=1")
                .then()
                .body("total", equalTo(2))
                .body("items.id", contains(first.getString("id")));
        Map.of(
                        "application",
                        first.getString("application.id"),
                        "verdict",
                        first.getString("verdict"),
                        "until",
                        second.getString("createdAt"))
                .forEach((filter, value) -> Client.as("red")
                        .queryParam(filter, value)
                        .get(query)
                        .then()
                        .body("items.id", contains(first.getString("id"))));
        Client.as("red")
                .queryParam("since", second.getString("createdAt"))
                .get(query)
                .then()
                .body("items.id", contains(second.getString("id")));
        Client.as("red").get(query + "&status=failed").then().body("total", equalTo(0));
    }

    @Test
    void deletesADiagnosisWithItsStages() {
        String address = DIAGNOSES + "/" + Client.diagnose("red", "codec-zstd.zstd");

        Client.as("red").delete(address).then().statusCode(204);

        Client.as("red").get(address).then().statusCode(404).body("code", equalTo("NOT_FOUND"));
        Client.as("red").get(address + "/stages").then().statusCode(404);
    }

    @Test
    void makesOneDiagnosisOfRequestsWithOneIdempotencyKey() {
        String key = UUID.randomUUID().toString();
        Function<String, String> send = team -> Client.sending(team, SMALL)
                .header("Idempotency-Key", key)
                .post(DIAGNOSES + "?wait=60")
                .then()
                .statusCode(200)
                .extract()
                .path("id");

        List<CompletableFuture<String>> together = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> send.apply("red"), task -> new Thread(task).start()))
                .toList();

        assertThat(together.stream().map(CompletableFuture::join))
                .containsOnly(send.apply("red"))
                .doesNotContain(send.apply("blue"));
        Client.sending("red", Client.log("secrets.zstd"))
                .header("Idempotency-Key", key)
                .post(DIAGNOSES)
                .then()
                .statusCode(422)
                .body("code", equalTo("IDEMPOTENCY_KEY_REUSED"));
    }

    @Test
    void keepsAConfirmedKeyUntilItIsDeleted() {
        String diagnosis = DIAGNOSES + "/" + Client.diagnose("red", "nightly-04.zstd");
        String stage = diagnosis + "/stages/10/0";
        String before = Client.as("red").get(diagnosis).asString();
        String counts = "plan_id,count\n31337,900000\n17,40\n";

        Client.as("red")
                .contentType("text/csv")
                .body(counts)
                .post(stage + "/key-counts")
                .then()
                .statusCode(200)
                .body("confirmed", equalTo(true));

        Client.as("red").get(stage).then().body("findings[0].hotKey.confirmed[0].rows", equalTo(900000));
        assertThat(Client.as("red").get(diagnosis).asString()).contains("900000");
        assertThat(Client.as("red").get(diagnosis + "/stages").asString()).contains("\"rows\":900000");

        Client.as("red").delete(stage + "/key-counts").then().statusCode(204);

        assertThat(Client.as("red").get(diagnosis).asString()).isEqualTo(before);
    }
}
