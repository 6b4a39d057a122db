package dev.stagedoctor.web;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import dev.stagedoctor.run.Stage;
import dev.stagedoctor.store.StageOutline;
import java.util.Comparator;

/** The orders in which stages are listed. */
public enum StageOrder {
    LOSS("Worst first"),
    DURATION("Longest first"),
    ID("By stage id");

    private final String label;

    StageOrder(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    Comparator<StageOutline> comparator() {
        Comparator<StageOutline> byDuration = comparing(StageOutline::durationMs, nullsFirst(naturalOrder()));
        return switch (this) {
            case LOSS ->
                comparing(StageOutline::severity, nullsFirst(naturalOrder()))
                        .thenComparing(StageOutline::secondsLost, nullsFirst(naturalOrder()))
                        .thenComparing(stage -> stage.status() == Stage.Status.FAILED)
                        .thenComparing(byDuration)
                        .reversed();
            case DURATION -> byDuration.reversed();
            case ID -> Comparator.comparingInt(StageOutline::stageId).thenComparingInt(StageOutline::attemptId);
        };
    }
}
