package dev.stagedoctor.api;

import dev.stagedoctor.problem.Refusal;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.QueryParam;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;

/** Which part of a list a client wants. */
public class Paging {
    private static final int MAX_LIMIT = 1000;

    @Parameter(description = "How many items to return. More than 1000 counts as 1000.")
    @QueryParam("limit")
    @DefaultValue("50")
    public int askedLimit;

    @Parameter(description = "How many items to skip.")
    @QueryParam("offset")
    @DefaultValue("0")
    public int offset;

    public int limit() {
        if (askedLimit < 1 || offset < 0) {
            throw Refusal.badParameter("limit starts at 1, and offset at 0.");
        }
        return Math.min(askedLimit, MAX_LIMIT);
    }
}
