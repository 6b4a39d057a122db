package dev.stagedoctor.ingest;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Pieces of the readers' messages. */
public final class Wording {
    private static final int LISTED = 10;
    private static final int LONGEST_LABEL = 100;

    private Wording() {}

    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** The first few items, and how many follow. */
    public static String list(Collection<?> items) {
        String first = items.stream().limit(LISTED).map(String::valueOf).collect(Collectors.joining(", "));
        return items.size() <= LISTED ? first : first + " and " + (items.size() - LISTED) + " more";
    }

    /** An id or file name from the input, reduced to what is harmless in any message. */
    public static String label(String name) {
        return name.substring(0, Math.min(name.length(), LONGEST_LABEL)).replaceAll("[^\\w.:-]", "?");
    }
}
