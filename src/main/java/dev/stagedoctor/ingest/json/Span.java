package dev.stagedoctor.ingest.json;

import java.util.Arrays;

/** A JSON value that was skipped, and can still be read while its buffer is unchanged. */
public record Span(byte[] bytes, int start, int end) {

    public static Span of(byte[] json) {
        return new Span(json, 0, json.length).copy();
    }

    /** The same value in a buffer of its own. */
    public Span copy() {
        byte[] own = Arrays.copyOfRange(bytes, start, end + 1 + Scan.PADDING);
        own[length()] = '\n';
        return new Span(own, 0, length());
    }

    public int length() {
        return end - start;
    }
}
