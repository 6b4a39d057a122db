package benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;

/** Writes a real log again with more tasks in each stage, or with its jobs repeated. */
final class Tenfold {
    private static final List<String> IDS = List.of(
            "\"Stage ID\":", "\"Job ID\":", "\"Task ID\":", "\"executionId\":", "\"spark.sql.execution.id\":\"");
    private static final List<String> TIMES = List.of(
            "\"Submission Time\":", "\"Completion Time\":", "\"Launch Time\":", "\"Finish Time\":", "\"time\":");
    private static final long ID_STEP = 10_000_000;
    private static final String STAGE_IDS = "\"Stage IDs\":[";

    private Tenfold() {}

    /** Each task becomes several, on as many times the cores. */
    static Path tasks(Path log, int times, Path target) throws IOException {
        try (BufferedReader lines = open(log);
                OutputStream out = create(target)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!line.startsWith("{\"Event\":\"SparkListenerTask")) {
                    write(
                            out,
                            change(line, List.of("\"Number of Tasks\":", "\"Total Cores\":"), count -> count * times));
                    continue;
                }
                int idsEnd = line.indexOf("\"Launch Time\"");
                for (int copy = 0; copy < times; copy++) {
                    long offset = copy;
                    String ids = change(
                            line.substring(0, idsEnd),
                            List.of("\"Task ID\":", "\"Index\":", "\"Partition ID\":"),
                            id -> id * times + offset);
                    write(out, ids + line.substring(idsEnd));
                }
            }
        }
        return target;
    }

    /** All the work is done again after itself, under new ids. */
    static Path stages(Path log, int times, long durationMs, Path target) throws IOException {
        try (OutputStream out = create(target)) {
            for (int copy = 0; copy < times; copy++) {
                long idShift = copy * ID_STEP;
                long timeShift = copy * durationMs;
                try (BufferedReader lines = open(log)) {
                    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                        String event = line.substring(0, line.indexOf(','));
                        if (event.matches(".*(ListenerTask|ListenerStage|ListenerJob|\\.sql\\.).*")) {
                            write(
                                    out,
                                    change(
                                            change(shiftStageIds(line, idShift), IDS, id -> id + idShift),
                                            TIMES,
                                            time -> time + timeShift));
                        } else if (copy == (event.contains("ApplicationEnd") ? times - 1 : 0)) {
                            write(out, change(line, List.of("\"Timestamp\":"), time -> time + timeShift));
                        }
                    }
                }
            }
        }
        return target;
    }

    private static String shiftStageIds(String line, long shift) {
        int start = line.indexOf(STAGE_IDS) + STAGE_IDS.length();
        if (start < STAGE_IDS.length() || line.charAt(start) == ']') {
            return line;
        }
        int end = line.indexOf(']', start);
        String shifted = Arrays.stream(line.substring(start, end).split(","))
                .map(id -> String.valueOf(Long.parseLong(id) + shift))
                .collect(Collectors.joining(","));
        return line.substring(0, start) + shifted + line.substring(end);
    }

    /** Changes the number after each of the keys, wherever it stands. */
    private static String change(String line, List<String> keys, LongUnaryOperator change) {
        String result = line;
        for (String key : keys) {
            StringBuilder changed = new StringBuilder();
            int done = 0;
            for (int at = result.indexOf(key); at >= 0; at = result.indexOf(key, done)) {
                int start = at + key.length();
                int end = start;
                while (Character.isDigit(result.charAt(end))) {
                    end++;
                }
                changed.append(result, done, start);
                if (end > start) {
                    changed.append(change.applyAsLong(Long.parseLong(result, start, end, 10)));
                }
                done = end;
            }
            result = done == 0 ? result : changed + result.substring(done);
        }
        return result;
    }

    private static BufferedReader open(Path log) throws IOException {
        return new BufferedReader(
                new InputStreamReader(new ZstdInputStream(Files.newInputStream(log)), ISO_8859_1), 1 << 20);
    }

    private static OutputStream create(Path target) throws IOException {
        return new ZstdOutputStream(Files.newOutputStream(target), 1);
    }

    private static void write(OutputStream out, String line) throws IOException {
        out.write(line.getBytes(ISO_8859_1));
        out.write('\n');
    }
}
