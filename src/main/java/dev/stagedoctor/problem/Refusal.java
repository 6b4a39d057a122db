package dev.stagedoctor.problem;

/** Ends a request with problem JSON. Its message names the cause and the way out. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final String code;

    public Refusal(int status, String code, String detail) {
        super(detail, null, false, false);
        this.status = status;
        this.code = code;
    }

    public static Refusal badParameter(String detail) {
        return new Refusal(400, "BAD_PARAMETER", detail);
    }

    public static Refusal notFound(String detail) {
        return new Refusal(404, "NOT_FOUND", detail);
    }

    public int status() {
        return status;
    }

    public String code() {
        return code;
    }

    public Problem problem() {
        return Problem.of(status, code, String.valueOf(getMessage()));
    }
}
