package benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** How the time grows with ten times the tasks or stages, and what the reading calls take on much data. */
record Growth(StageDoctor doctor, Path work) {
    static final String HEAP = "512m";
    private static final String TASKS = "/application/tasks";
    private static final String STAGES = "/stageCount";
    private static final int STORED = 100_000;
    private static final int PAGE = 200;

    void print(List<Path> logs, Set<String> parts) throws Exception {
        if (parts.contains("tasks")) {
            Path log = withMost(TASKS, logs);
            compare(
                    "tasks",
                    TASKS,
                    Tenfold.tasks(log, 1, work.resolve("once.zstd")),
                    Tenfold.tasks(log, 10, work.resolve("tenfold.zstd")));
        }
        if (parts.contains("stages")) {
            Path log = withMost(STAGES, logs);
            long durationMs = diagnosisOf(log).at("/application/durationMs").asLong();
            compare(
                    "stages",
                    STAGES,
                    Tenfold.stages(log, 1, durationMs, work.resolve("once.zstd")),
                    Tenfold.stages(log, 10, durationMs, work.resolve("tenfold.zstd")));
            pageStages(doctor.lastAnswer());
        }
        if (parts.contains("listing")) {
            list(diagnosisOf(logs.get(0)));
        }
    }

    private JsonNode diagnosisOf(Path log) throws Exception {
        doctor.diagnose(log);
        return doctor.lastAnswer();
    }

    private Path withMost(String figure, List<Path> logs) throws Exception {
        Path best = logs.get(0);
        long most = 0;
        for (Path log : logs) {
            long count = diagnosisOf(log).at(figure).asLong();
            best = count > most ? log : best;
            most = Math.max(most, count);
        }
        return best;
    }

    private void compare(String what, String figure, Path once, Path tenfold) throws Exception {
        double small = Timing.warmMedian(() -> doctor.diagnose(once));
        long few = doctor.lastAnswer().at(figure).asLong();
        double large = Timing.warmMedian(() -> doctor.diagnose(tenfold));
        long many = doctor.lastAnswer().at(figure).asLong();
        System.out.printf(
                Locale.ROOT,
                "- %,d %s take %.2f s and %,d take %.2f s: %.1f times as long.%n",
                few,
                what,
                small,
                many,
                large,
                large / small);
    }

    private void pageStages(JsonNode diagnosis) throws Exception {
        String path = StageDoctor.DIAGNOSES + "/" + diagnosis.get("id").asText() + "/stages?limit=" + PAGE + "&offset=";
        int stages = diagnosis.at(STAGES).asInt();
        time("The first " + PAGE + " of those stages", path + 0);
        time("The last " + PAGE, path + Math.max(0, stages - PAGE));
    }

    /** Copies one stored diagnosis, as uploading that many would take far longer than reading them. */
    private void list(JsonNode diagnosis) throws Exception {
        try (Connection database = doctor.database();
                PreparedStatement copy = database.prepareStatement("""
                        insert into diagnosis
                        select copy.* from diagnosis d, generate_series(1, ?) n, jsonb_populate_record(d, jsonb_build_object(
                            'id', gen_random_uuid(), 'created_at', now() - n * interval '1 minute', 'application_id', 'app-' || n,
                            'application_name', 'job-' || n % 500, 'verdict', case n % 50 when 0 then 'SMALL_FILES' else 'HEALTHY' end)) copy
                        where d.id = ?::uuid""");
                Statement analyze = database.createStatement()) {
            copy.setInt(1, STORED);
            copy.setString(2, diagnosis.get("id").asText());
            copy.execute();
            analyze.execute("vacuum analyze diagnosis");
        }
        time(String.format(Locale.ROOT, "The newest 50 of %,d diagnoses", STORED), StageDoctor.DIAGNOSES);
        time("The oldest 50", StageDoctor.DIAGNOSES + "?offset=" + (STORED - 50));
        time("Those of one application", StageDoctor.DIAGNOSES + "?application=job-7");
        time("Those with one verdict", StageDoctor.DIAGNOSES + "?verdict=SMALL_FILES");
        time("One diagnosis", StageDoctor.DIAGNOSES + "/" + diagnosis.get("id").asText());
    }

    private void time(String what, String path) throws Exception {
        System.out.printf(Locale.ROOT, "- %s: %.0f ms.%n", what, 1000 * Timing.warmMedian(() -> doctor.get(path)));
    }
}
