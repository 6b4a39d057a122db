package dev.stagedoctor.run;

/** Input that cannot be used. Its message names the cause and the way out, and never quotes the input. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String code;

    public BadInputException(String code, String detail) {
        super(detail);
        this.code = code;
    }

    /** Stable, for programs to match on. */
    public String code() {
        return code;
    }
}
