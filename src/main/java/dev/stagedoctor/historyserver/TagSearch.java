package dev.stagedoctor.historyserver;

import dev.stagedoctor.historyserver.HistoryServer.Attempt;
import dev.stagedoctor.run.BadInputException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds an application by its tag. Each look costs the History Server a replay, so looks are few and remembered. */
final class TagSearch {
    private static final String SETTING = "spark.stagedoctor.tag";
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);
    private static final int MAX_CANDIDATES = 100;
    private static final int MAX_REMEMBERED = 10_000;

    private final Map<String, String> tags = new ConcurrentHashMap<>();

    Attempt find(HistoryServer server, String tag, Instant since, boolean finishedOnly) {
        Instant deadline = Instant.now().plus(server.patience());
        List<Attempt> candidates =
                server.startedSince(since.minus(CLOCK_SKEW), attempt -> attempt.completed() || !finishedOnly).stream()
                        .sorted(Comparator.comparingLong(attempt -> Math.abs(attempt.startMs() - since.toEpochMilli())))
                        .limit(MAX_CANDIDATES)
                        .toList();
        int read = 0;
        for (Attempt candidate : candidates) {
            Optional<String> its = tagOf(server, candidate);
            if (its.equals(Optional.of(tag))) {
                return candidate;
            }
            read += its.isPresent() ? 1 : 0;
            if (Instant.now().isAfter(deadline)) {
                break;
            }
        }
        throw server.noLog("an application with " + SETTING + "=" + tag + " (" + read + " read, of the "
                + candidates.size() + " that started nearest to " + since + ")");
    }

    /** Absent for a log that is damaged or closed to us: another job's must not end the search. */
    private Optional<String> tagOf(HistoryServer server, Attempt attempt) {
        String key = server.name() + attempt.path();
        String known = tags.get(key);
        if (known != null) {
            return Optional.of(known);
        }
        try {
            String tag = server.setting(attempt, SETTING);
            if (tags.size() >= MAX_REMEMBERED) {
                tags.clear();
            }
            tags.put(key, tag.matches(HistoryServer.ID) ? tag : "");
            return Optional.of(tag);
        } catch (HistoryServer.Absent | BadInputException e) {
            return Optional.empty();
        }
    }
}
