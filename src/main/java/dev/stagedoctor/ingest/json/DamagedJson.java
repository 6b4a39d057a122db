package dev.stagedoctor.ingest.json;

/** A line is not the JSON that it should be. Damaged logs hold many, so it carries no stack trace. */
public final class DamagedJson extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DamagedJson() {
        super(null, null, false, false);
    }
}
