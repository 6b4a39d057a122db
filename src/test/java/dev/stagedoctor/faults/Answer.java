package dev.stagedoctor.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** What the service said: a diagnosis, a list or a problem. */
record Answer(int http, Optional<String> retryAfter, JsonNode body) {
    String id() {
        return body.path("id").asText();
    }

    /** The diagnosis's status, or the code of its failure or of the refusal. */
    String outcome() {
        String field = http >= 400 ? "/code" : body.has("error") ? "/error/code" : "/status";
        return body.at(field).asText();
    }

    boolean ended() {
        return body.has("finishedAt");
    }
}
