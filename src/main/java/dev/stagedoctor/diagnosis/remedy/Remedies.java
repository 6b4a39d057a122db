package dev.stagedoctor.diagnosis.remedy;

import dev.stagedoctor.diagnosis.result.Finding;
import dev.stagedoctor.diagnosis.result.Remedy;
import dev.stagedoctor.diagnosis.result.Symptom;
import java.util.List;

/** Gives a finding the remedies that fit its operator and the run's settings, best first. */
public final class Remedies {
    private Remedies() {}

    /** Replaces any advice that the finding has, so it can be called again when its hot key is confirmed. */
    public static Finding prescribe(Finding finding, Circumstances circumstances) {
        Situation situation = new Situation(finding, circumstances);
        return finding.withAdvice(List.copyOf(remedies(situation)), List.copyOf(FalseCures.of(situation)));
    }

    private static List<Remedy> remedies(Situation situation) {
        return switch (situation.finding().cause()) {
            case DATA_SKEW -> SkewRemedies.dataSkew(situation);
            case ROW_EXPLOSION -> SkewRemedies.rowExplosion(situation);
            case COMPUTE_SKEW -> SkewRemedies.computeSkew(situation);
            case SLOW_EXECUTOR -> ExecutorRemedies.slow(situation);
            case TOO_FEW_PARTITIONS ->
                situation.is(Symptom.SPILL) ? MemoryRemedies.pressure(situation) : PartitionRemedies.tooFew(situation);
            case TOO_MANY_PARTITIONS -> PartitionRemedies.tooMany(situation);
            case SMALL_FILES -> new FileRemedies(situation).remedies();
            case MISSED_BROADCAST -> Broadcast.missed(situation);
            case MEMORY_PRESSURE -> MemoryRemedies.pressure(situation);
            case FETCH_WAIT -> WaitingRemedies.fetchWait(situation);
            case DRIVER_BOUND -> WaitingRemedies.driverBound(situation);
            case WAITING_FOR_EXECUTORS -> WaitingRemedies.waitingForExecutors(situation);
            case SLOWING_BATCHES -> WaitingRemedies.slowingBatches(situation);
            case OUT_OF_MEMORY -> MemoryRemedies.outOfMemory(situation);
            case EXECUTOR_LOST -> ExecutorRemedies.lost(situation);
            case TASK_FAILURE, JOB_FAILURE -> FailureRemedies.of(situation);
            case HEALTHY, INCONCLUSIVE -> List.of();
        };
    }
}
