package benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.ZstdInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;

/** How many times faster than the History Server each log is diagnosed. */
final class Ratios {
    private static final String HEAP = "256m";

    private Ratios() {}

    static void print(Path root, Path work, List<Path> logs) throws Exception {
        System.out.println(
                "| Log | Unpacked | Stages | Tasks | History Server | Upload to verdict | Uncompressed | Command line |");
        System.out.println("|---|---|---|---|---|---|---|---|");
        try (HistoryServer spark = new HistoryServer(work, logs);
                StageDoctor doctor = new StageDoctor(root, work, HEAP)) {
            for (Path log : logs) {
                doctor.diagnose(log);
                JsonNode diagnosis = doctor.lastAnswer();
                double theirs = Timing.warmMedian(() -> spark.firstRequest(diagnosis.get("application")));
                double ours = Timing.warmMedian(() -> doctor.diagnose(log));
                Path plain = work.resolve("plain");
                try (InputStream in = new ZstdInputStream(Files.newInputStream(log))) {
                    Files.copy(in, plain, StandardCopyOption.REPLACE_EXISTING);
                }
                double uncompressed = Timing.median(() -> doctor.diagnose(plain));
                double commandLine = Timing.median(() -> StageDoctor.commandLine(root, HEAP, log));
                System.out.printf(
                        Locale.ROOT,
                        "| %s | %,.0f MB | %,d | %,d | %.2f s | %s | %s | %s |%n",
                        log.getFileName(),
                        Files.size(plain) / 1e6,
                        diagnosis.get("stageCount").asInt(),
                        diagnosis.at("/application/tasks").asLong(),
                        theirs,
                        cell(theirs, ours),
                        cell(theirs, uncompressed),
                        cell(theirs, commandLine));
                Files.delete(plain);
            }
        }
    }

    private static String cell(double theirs, double ours) {
        return String.format(Locale.ROOT, "%.3f s, %.1f times", ours, theirs / ours);
    }
}
