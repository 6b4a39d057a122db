package dev.stagedoctor.historyserver;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Which log a queued diagnosis is to fetch: that of an application id, or else that of the application with a tag.
 *
 * @param sinceMs when the tagged application was launched, give or take the clocks' difference
 */
record LogRequest(
        String server,
        @Nullable String applicationId,
        @Nullable String attemptId,
        @Nullable String tag,
        @Nullable Long sinceMs) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static LogRequest parse(String stored) throws IOException {
        return JSON.readValue(stored, LogRequest.class);
    }

    String stored() {
        return JSON.valueToTree(this).toString();
    }
}
