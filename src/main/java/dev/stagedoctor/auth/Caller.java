package dev.stagedoctor.auth;

import dev.stagedoctor.problem.Refusal;
import jakarta.enterprise.context.RequestScoped;
import org.jspecify.annotations.Nullable;

/** Who makes the current request. Read it before leaving the request's thread. */
@RequestScoped
public class Caller {
    private @Nullable Grant grant;
    private boolean signedIn;

    void admit(Grant admitted, boolean withCredentials) {
        grant = admitted;
        signedIn = withCredentials;
    }

    public String team() {
        if (grant == null) {
            throw unknown();
        }
        return grant.team();
    }

    public boolean canWrite() {
        return grant != null && grant.write();
    }

    /** False too where the service has no credentials configured. */
    public boolean signedIn() {
        return signedIn;
    }

    static Refusal unknown() {
        return new Refusal(
                401,
                "UNAUTHORIZED",
                "The credentials are missing, wrong or expired. Send an API key or an OIDC token in the header Authorization: Bearer.");
    }
}
