package dev.stagedoctor.diagnosis.attribution;

import dev.stagedoctor.run.Stage;
import dev.stagedoctor.run.Tasks;
import org.jspecify.annotations.Nullable;

/**
 * When a stage's tasks ran, in epoch milliseconds.
 *
 * @param taskMs the time of all its task attempts together
 */
public record Span(long fromMs, long toMs, long taskMs) {
    /** Absent where no task has a launch time. */
    static @Nullable Span of(Stage stage) {
        Tasks tasks = stage.tasks();
        long from = Long.MAX_VALUE;
        long to = 0;
        long sum = 0;
        for (int row = 0; row < tasks.size(); row++) {
            if (tasks.launchMs(row) >= 0) {
                from = Math.min(from, tasks.launchMs(row));
                to = Math.max(to, tasks.launchMs(row) + tasks.durationMs(row));
                sum += tasks.durationMs(row);
            }
        }
        return from > to ? null : new Span(from, to, sum);
    }

    public long lengthMs() {
        return toMs - fromMs;
    }
}
