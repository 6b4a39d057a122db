package dev.stagedoctor.pipeline.compare;

import dev.stagedoctor.pipeline.compare.FindingChange.Change;
import dev.stagedoctor.pipeline.profile.Medians;
import dev.stagedoctor.pipeline.profile.RunFigures;
import dev.stagedoctor.pipeline.profile.TrackedFinding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells which findings are new, worse or fixed. */
public final class FindingChanges {
    /** A loss has to move by this factor and by these seconds to be more than the noise between two nights. */
    private static final double FACTOR = 1.5;

    private static final double SECONDS = 2;

    private FindingChanges() {}

    /** The earlier runs come newest first. With none, nothing has changed. */
    public static List<FindingChange> between(List<RunFigures> earlier, RunFigures run) {
        if (earlier.isEmpty()) {
            return List.of();
        }
        Map<String, List<TrackedFinding>> past = earlier.stream()
                .flatMap(figures -> figures.findings().stream())
                .collect(Collectors.groupingBy(TrackedFinding::id));
        Map<String, TrackedFinding> open = open(earlier);
        List<FindingChange> changes = new ArrayList<>();
        for (TrackedFinding finding : run.findings()) {
            List<TrackedFinding> before = past.getOrDefault(finding.id(), List.of());
            Double usual = Medians.of(before.stream().map(TrackedFinding::secondsLost));
            Change ifNotOpen = before.isEmpty() ? Change.NEW : Change.RETURNED;
            changes.add(new FindingChange(
                    open.remove(finding.id()) == null ? ifNotOpen : drift(usual, finding.secondsLost()),
                    finding,
                    usual));
        }
        for (TrackedFinding gone : open.values()) {
            changes.add(new FindingChange(absence(gone, run), gone, gone.secondsLost()));
        }
        return changes;
    }

    private static Change absence(TrackedFinding gone, RunFigures run) {
        if (!run.whole()) {
            return Change.UNKNOWN;
        }
        return run.findings().stream().anyMatch(now -> now.sharesPlaceWith(gone) && now.loss() > gone.loss())
                ? Change.REPLACED
                : Change.FIXED;
    }

    /** A run that stopped early clears nothing, so this looks back to the last whole one. */
    private static Map<String, TrackedFinding> open(List<RunFigures> earlier) {
        Map<String, TrackedFinding> open = new LinkedHashMap<>();
        for (RunFigures figures : earlier) {
            figures.findings().forEach(finding -> open.putIfAbsent(finding.id(), finding));
            if (figures.whole()) {
                break;
            }
        }
        return open;
    }

    private static Change drift(@Nullable Double before, @Nullable Double now) {
        if (before == null || now == null || Math.abs(now - before) < SECONDS) {
            return Change.SAME;
        }
        if (now >= before * FACTOR) {
            return Change.WORSE;
        }
        return before >= now * FACTOR ? Change.BETTER : Change.SAME;
    }
}
