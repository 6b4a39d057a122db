package dev.stagedoctor.ingest.eventlog;

/** One parsed line. Lines are parsed side by side, and applied in order while their buffer is still unchanged. */
interface Event {
    Event IGNORED = history -> {};

    void applyTo(History history);

    /** Whether it belongs to another log than the events so far, as when two files were joined. */
    default boolean beginsLogAfter(History history) {
        return false;
    }
}
