package dev.stagedoctor.diagnosis.remedy;

import dev.stagedoctor.diagnosis.result.Avoid;
import dev.stagedoctor.diagnosis.result.Join;
import dev.stagedoctor.diagnosis.result.Operator;
import dev.stagedoctor.diagnosis.result.Shuffle;
import dev.stagedoctor.diagnosis.result.Symptom;
import java.util.ArrayList;
import java.util.List;

/** What people try for a finding, and why it will not help. */
final class FalseCures {
    private static final Avoid SPECULATION =
            new Avoid("SPECULATION", "Speculation", "A copy of the slow task gets the same rows, and starts later.");
    private static final Avoid EXECUTORS_FOR_A_TAIL = addExecutors(
            "The stage waits for a few tasks, and a task runs on one core. The other slots are idle already.");
    private static final Avoid PARTITIONS_FOR_A_KEY =
            morePartitions("All rows of a key go to one partition, however many partitions there are.");
    private static final Avoid RETRIES = new Avoid(
            "MORE_RETRIES",
            "More retries",
            "Each attempt gets the same rows and the same memory, and fails the same way.");

    private FalseCures() {}

    static List<Avoid> of(Situation situation) {
        return switch (situation.finding().cause()) {
            case DATA_SKEW -> skew(situation);
            case ROW_EXPLOSION -> explosion(situation);
            case COMPUTE_SKEW -> List.of(SPECULATION, EXECUTORS_FOR_A_TAIL);
            case SLOW_EXECUTOR ->
                List.of(
                        new Avoid(
                                "SALT_KEY",
                                "Salting or repartitioning",
                                "The slow tasks have ordinary input. The data is not the cause."),
                        new Avoid(
                                "EXCLUDE_ON_FAILURE",
                                "Excluding on failure",
                                "It counts failed tasks, and never removes an executor that is only slow."));
            case TOO_FEW_PARTITIONS -> tooFew(situation);
            case TOO_MANY_PARTITIONS ->
                List.of(addExecutors("One driver schedules every task, and the overhead only moves to more machines."));
            case SMALL_FILES ->
                List.of(morePartitions("More tasks write more files, and do not make those that are read any larger."));
            case OUT_OF_MEMORY -> outOfMemory(situation);
            case DRIVER_BOUND -> List.of(addExecutors("No task is waiting for a slot. They would be idle too."));
            case WAITING_FOR_EXECUTORS ->
                List.of(addExecutors("The cluster was slow to grant those that were asked for."));
            default -> List.of();
        };
    }

    private static List<Avoid> skew(Situation situation) {
        boolean fromInput =
                situation.is(Symptom.BIG_INPUT) || situation.finding().operator() == Operator.SCAN;
        List<Avoid> avoid = new ArrayList<>(List.of(
                SPECULATION,
                EXECUTORS_FOR_A_TAIL,
                fromInput
                        ? morePartitions("The shuffle partition count does not change how input is split.")
                        : PARTITIONS_FOR_A_KEY));
        Join join = situation.site().join();
        Join.Position side = situation.site().side();
        Operator operator = situation.finding().operator();
        String obstacle = null;
        if (operator == Operator.JOIN && join != null && side != null) {
            obstacle = AqeSkewJoin.obstacle(situation, join, side);
        } else if (operator == Operator.AGGREGATE || operator == Operator.WINDOW) {
            obstacle = "It splits only the inputs of joins.";
        }
        if (obstacle != null) {
            avoid.add(skewJoin(obstacle));
        }
        return avoid;
    }

    private static List<Avoid> explosion(Situation situation) {
        return situation.site().join() == null
                ? List.of(SPECULATION, EXECUTORS_FOR_A_TAIL)
                : List.of(
                        SPECULATION,
                        EXECUTORS_FOR_A_TAIL,
                        PARTITIONS_FOR_A_KEY,
                        skewJoin("It looks at the bytes that go into the join, which are even."));
    }

    private static List<Avoid> tooFew(Situation situation) {
        if (situation.is(Symptom.SINGLE_PARTITION) && !situation.shuffledBy(Shuffle.Origin.REPARTITION_BY_NUMBER)) {
            return List.of(
                    morePartitions("The operator asks for one partition, whatever the settings say."),
                    EXECUTORS_FOR_A_TAIL);
        }
        return List.of(addExecutors(
                situation.is(Symptom.SPILL)
                        ? "Each task keeps its size, and spills as before."
                        : "There are more slots than tasks already."));
    }

    private static List<Avoid> outOfMemory(Situation situation) {
        List<Avoid> avoid = new ArrayList<>(List.of(RETRIES));
        if (situation.is(Symptom.HOT_PARTITION) || situation.is(Symptom.FEW_KEYS) || situation.is(Symptom.BIG_INPUT)) {
            avoid.addAll(skew(situation));
        } else if (situation.is(Symptom.CONTAINER)) {
            avoid.add(new Avoid("MORE_MEMORY", "A larger heap", "The memory that ran out is outside the heap."));
        } else if (situation.is(Symptom.DRIVER_MEMORY)) {
            avoid.add(new Avoid("MORE_MEMORY", "More executor memory", "It is the driver that ran out."));
        }
        return avoid;
    }

    private static Avoid addExecutors(String why) {
        return new Avoid("ADD_EXECUTORS", "More executors", why);
    }

    private static Avoid morePartitions(String why) {
        return new Avoid("MORE_PARTITIONS", "More shuffle partitions", why);
    }

    private static Avoid skewJoin(String why) {
        return new Avoid(AqeSkewJoin.ID, "AQE's skew join", why);
    }
}
