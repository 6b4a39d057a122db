package dev.stagedoctor.ingest.eventlog;

import dev.stagedoctor.ingest.Wording;
import dev.stagedoctor.run.BadInputException;
import dev.stagedoctor.run.Warning;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Picks the one log to diagnose among several. Two are never merged. */
public final class Attempts {
    /** Attempt ids are counters, so the shorter is the earlier. */
    private static final Comparator<LogHead> AGE = Comparator.<LogHead>comparingInt(
                    head -> attemptOf(head).length())
            .thenComparing(Attempts::attemptOf)
            .thenComparingLong(LogHead::startMs);

    private Attempts() {}

    /** Gives the index of the wanted attempt, or else of the last, and notes what was set aside. Of copies it takes the first. */
    public static int choose(List<LogHead> logs, @Nullable String wanted, List<Warning> notes) {
        List<String> applications = logs.stream()
                .map(LogHead::applicationId)
                .distinct()
                .map(id -> id == null ? "one with no id" : Wording.label(id))
                .sorted()
                .toList();
        if (applications.size() > 1) {
            throw new BadInputException(
                    "SEVERAL_APPLICATIONS",
                    "The input holds the logs of " + applications.size() + " applications: "
                            + Wording.list(applications) + ". Send one at a time.");
        }
        List<String> attempts = logs.stream()
                .sorted(AGE)
                .map(head -> Wording.label(attemptOf(head)))
                .distinct()
                .toList();
        int chosen = IntStream.range(0, logs.size())
                .filter(index -> wanted == null || wanted.equals(attemptOf(logs.get(index))))
                .reduce((best, next) -> AGE.compare(logs.get(next), logs.get(best)) > 0 ? next : best)
                .orElseThrow(() -> new BadInputException(
                        "NO_SUCH_ATTEMPT",
                        "The input does not hold the attempt asked for. It holds: " + Wording.list(attempts) + "."));
        if (attempts.size() > 1 && wanted == null) {
            notes.add(new Warning(
                    "SEVERAL_ATTEMPTS",
                    "The input holds attempts " + Wording.list(attempts)
                            + " of the application. This is the last; name another attempt to diagnose that one."));
        } else if (logs.size() > attempts.size()) {
            notes.add(new Warning(
                    "DUPLICATE_LOG", "The input holds this attempt's log more than once. One copy was read."));
        }
        return chosen;
    }

    /** Only cluster mode on YARN numbers its attempts. Any other run is its own first. */
    private static String attemptOf(LogHead head) {
        return Objects.requireNonNullElse(head.attemptId(), "1");
    }
}
