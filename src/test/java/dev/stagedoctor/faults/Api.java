package dev.stagedoctor.faults;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;

/** Calls one replica, on loopback. Each upload has a name, which is its Idempotency-Key. */
record Api(int port) {
    static final String DIAGNOSES = "/api/v1/diagnoses";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    Answer upload(String name, Path log, Duration wait) throws IOException, InterruptedException {
        return send(request(DIAGNOSES + "?wait=" + wait.toSeconds())
                .header("Idempotency-Key", name)
                .POST(HttpRequest.BodyPublishers.ofFile(log)));
    }

    Answer submit(String name, Path log) throws IOException, InterruptedException {
        return upload(name, log, Duration.ZERO);
    }

    Answer diagnose(String name, Path log) throws IOException, InterruptedException {
        return upload(name, log, Patience.LIMIT);
    }

    Answer read(String id, Duration wait) throws IOException, InterruptedException {
        return send(request(DIAGNOSES + "/" + id + "?wait=" + wait.toSeconds()));
    }

    String outcomeNow(String id) throws IOException, InterruptedException {
        return read(id, Duration.ZERO).outcome();
    }

    String finalOutcome(String id) throws IOException, InterruptedException {
        return read(id, Patience.LIMIT).outcome();
    }

    Answer lastStage(String id, int stages) throws IOException, InterruptedException {
        return send(request(DIAGNOSES + "/" + id + "/stages?limit=1&offset=" + Math.max(0, stages - 1)));
    }

    Answer delete(String id) throws IOException, InterruptedException {
        return send(request(DIAGNOSES + "/" + id).DELETE());
    }

    /** The probe, {@code live} or {@code ready}. */
    boolean is(String probe) throws InterruptedException {
        try {
            return send(request("/q/health/" + probe)).http() == 200;
        } catch (IOException down) {
            return false;
        }
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Patience.LIMIT.plusSeconds(30));
    }

    private static Answer send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<byte[]> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        return new Answer(
                response.statusCode(), response.headers().firstValue("Retry-After"), JSON.readTree(response.body()));
    }
}
