package dev.stagedoctor.store;

import dev.stagedoctor.config.Secrets;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;

/**
 * A submission whose input has arrived, under the id that its diagnosis will have.
 *
 * @param requestDigest the same for a retry of the request, and another for any other input or parameters
 */
public record Ticket(UUID id, Submission submission, Instant acceptedAt, String requestDigest) {
    public static Ticket issue(UUID id, Submission submission, String inputDigest) {
        String request = Arrays.asList(
                        submission.pipeline(),
                        submission.runId(),
                        submission.labels(),
                        submission.attempt(),
                        inputDigest)
                .toString();
        return new Ticket(id, submission, DiagnosisEntity.now(), Secrets.sha256Hex(request));
    }
}
