package dev.stagedoctor;

import static io.restassured.RestAssured.given;
import static org.hamcrest.Matchers.equalTo;

import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Calls the service under test as one of its teams. All tests share one database, so filter lists by your own names. */
public final class Client {
    public static final String DIAGNOSES = "/api/v1/diagnoses";

    static final List<String> TEAMS = List.of("red", "blue", "green", "amber");

    private Client() {}

    public static String key(String team) {
        return "sd_write_" + team;
    }

    public static String readKey(String team) {
        return "sd_read_" + team;
    }

    public static RequestSpecification bearing(String credential) {
        return given().header("Authorization", "Bearer " + credential);
    }

    public static RequestSpecification as(String team) {
        return bearing(key(team));
    }

    public static RequestSpecification reader(String team) {
        return bearing(readKey(team));
    }

    /** A request with these bytes as its body. */
    public static RequestSpecification sending(String team, byte[] body) {
        return as(team).contentType("application/octet-stream").body(body);
    }

    public static byte[] log(String name) {
        try {
            return Files.readAllBytes(Path.of("src/test/resources/logs", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the id of the log's finished diagnosis. */
    public static String diagnose(String team, String logName) {
        return sending(team, log(logName))
                .post(DIAGNOSES + "?wait=60")
                .then()
                .statusCode(200)
                .body("status", equalTo("SUCCEEDED"))
                .extract()
                .path("id");
    }
}
