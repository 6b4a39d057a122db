package dev.stagedoctor.diagnosis.cause;

import dev.stagedoctor.diagnosis.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tries each cause on a stage. A cause that another one would explain is tried only without that one. */
public final class StageCauses {
    private StageCauses() {}

    public static List<Draft> of(StageFacts facts) {
        List<Draft> found = new ArrayList<>(SmallFiles.find(facts));
        if (facts.stage().tasks().size() == 0) {
            SummaryCauses.find(facts).ifPresent(found::add);
            return found;
        }
        WaitingForExecutors.find(facts).ifPresent(found::add);
        Optional<Draft> unfinished = UnfinishedSkew.find(facts);
        if (facts.lengthMs() < facts.repeatedFloorMs()) {
            unfinished.ifPresent(found::add);
            return found;
        }
        List<Draft> uneven = Stream.of(
                        unfinished.or(() -> DataSkew.find(facts)), RowExplosion.find(facts), ComputeSkew.find(facts))
                .flatMap(Optional::stream)
                .toList();
        found.addAll(uneven);
        SlowExecutor.find(facts).ifPresent(found::add);
        FetchWait.find(facts).ifPresent(found::add);
        TooFewPartitions.spilling(facts).or(() -> MemoryPressure.find(facts)).ifPresent(found::add);
        if (uneven.isEmpty()) {
            if (found.stream()
                    .noneMatch(draft ->
                            draft.cause() == Verdict.TOO_FEW_PARTITIONS || draft.cause() == Verdict.SMALL_FILES)) {
                TooFewPartitions.idling(facts)
                        .or(() -> TooManyPartitions.find(facts))
                        .ifPresent(found::add);
            }
            MissedBroadcast.find(facts).ifPresent(found::add);
        }
        return found;
    }
}
