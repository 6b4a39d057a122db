package dev.stagedoctor.api;

import dev.stagedoctor.problem.Refusal;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.QueryParam;
import java.time.Duration;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;

/** How long a client will wait for a diagnosis to end. */
public class WaitParam {
    private static final int MAX_SECONDS = 600;

    @Parameter(description = "Seconds to wait for the diagnosis to end. More than 600 counts as 600.", example = "60")
    @QueryParam("wait")
    @DefaultValue("0")
    public int waitSeconds;

    public Duration waitTime() {
        if (waitSeconds < 0) {
            throw Refusal.badParameter("wait is a number of seconds, from 0.");
        }
        return Duration.ofSeconds(Math.min(waitSeconds, MAX_SECONDS));
    }
}
