package dev.stagedoctor.diagnosis.cause;

import dev.stagedoctor.diagnosis.plan.StagePlan;
import dev.stagedoctor.diagnosis.result.Figure;
import dev.stagedoctor.diagnosis.result.Finding;
import dev.stagedoctor.diagnosis.result.HotKey;
import dev.stagedoctor.diagnosis.result.Operator;
import dev.stagedoctor.diagnosis.result.Site;
import dev.stagedoctor.diagnosis.result.Symptom;
import dev.stagedoctor.diagnosis.result.Units;
import dev.stagedoctor.diagnosis.result.Verdict;
import dev.stagedoctor.run.Tasks;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A finding in the making, before it has a severity and remedies. */
public final class Draft {
    private final Verdict cause;
    private final @Nullable Symptom symptom;
    private final Map<Figure, Long> evidence = new EnumMap<>(Figure.class);
    private final StringJoiner summary = new StringJoiner(" ");
    private Operator operator = Operator.UNKNOWN;
    private Site site = Site.UNKNOWN;
    private List<String> executors = List.of();
    private List<String> hosts = List.of();
    private @Nullable HotKey hotKey;
    private @Nullable Double lostMs;
    private boolean failedRun;

    public Draft(Verdict cause, @Nullable Symptom symptom) {
        this.cause = cause;
        this.symptom = symptom;
    }

    /** Adds a sentence to the summary. */
    public Draft say(String sentence) {
        summary.add(sentence);
        return this;
    }

    public Draft with(Figure figure, double value) {
        evidence.put(figure, Math.round(value));
        return this;
    }

    public Draft at(Operator where, Site details) {
        operator = where;
        site = details;
        return this;
    }

    public Draft at(StagePlan plan) {
        return at(plan.operator(), plan.site());
    }

    public Draft on(Collection<Tasks.Placement> places) {
        executors = names(places, Tasks.Placement::executor);
        hosts = names(places, Tasks.Placement::host);
        return this;
    }

    private static List<String> names(Collection<Tasks.Placement> places, Function<Tasks.Placement, String> name) {
        return places.stream()
                .map(name)
                .filter(text -> !text.isEmpty())
                .distinct()
                .sorted(Units.ID_ORDER)
                .toList();
    }

    /** Such as "Executors 2 and 3 on node-3". */
    public static String subject(Collection<Tasks.Placement> places) {
        List<String> executors = names(places, Tasks.Placement::executor);
        List<String> hosts = names(places, Tasks.Placement::host);
        if (executors.isEmpty()) {
            return Units.named("Host", hosts);
        }
        return Units.named("Executor", executors) + (hosts.isEmpty() ? "" : " on " + Units.list(hosts));
    }

    public Draft keyed(@Nullable HotKey key) {
        hotKey = key;
        return this;
    }

    public Draft losing(double ms) {
        lostMs = Math.max(0, ms);
        return this;
    }

    public Draft failingRun(boolean failed) {
        failedRun = failed;
        return this;
    }

    public Verdict cause() {
        return cause;
    }

    public List<String> executors() {
        return executors;
    }

    public Finding finish(List<Integer> stages, Severities severities) {
        Double seconds = lostMs == null ? null : Math.round(lostMs / 100) / 10.0;
        return new Finding(
                cause,
                symptom,
                severities.of(failedRun, seconds),
                failedRun,
                seconds,
                summary.toString(),
                evidence,
                operator,
                stages,
                executors,
                hosts,
                hotKey,
                site,
                List.of(),
                List.of());
    }
}
