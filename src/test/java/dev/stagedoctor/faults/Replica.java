package dev.stagedoctor.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The packaged service as a process with a 256 MB heap, which exits if that is ever exhausted. */
final class Replica {
    private static final Path JAR =
            Path.of("target/quarkus-app/quarkus-run.jar").toAbsolutePath();

    final Api api = new Api(Ports.free());
    final Path folder;

    private final ProcessBuilder launch;
    private Process process;

    /** {@code wrapper} is a command that ends by executing its arguments, or empty. */
    Replica(Path folder, Map<String, String> settings, List<String> wrapper) throws IOException {
        this.folder = Files.createDirectories(folder);
        List<String> command = new ArrayList<>(wrapper);
        // Laid out as a release, where the launcher never builds.
        Files.createSymbolicLink(
                folder.resolve("quarkus-app"), Path.of("target/quarkus-app").toAbsolutePath());
        command.addAll(List.of(
                "bash",
                Files.copy(Path.of("stagedoctor"), folder.resolve("stagedoctor"))
                        .toString(),
                "serve"));
        launch = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("service.log").toFile()));
        // The developer's own settings could name a database that matters.
        launch.environment().keySet().removeIf(name -> name.startsWith("QUARKUS_") || name.startsWith("STAGEDOCTOR_"));
        launch.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "JAVA_OPTS",
                        "-Xmx256m -XX:+ExitOnOutOfMemoryError -Djava.io.tmpdir=" + folder,
                        "QUARKUS_HTTP_PORT",
                        String.valueOf(api.port()),
                        "STAGEDOCTOR_DATA_DIR",
                        Files.createDirectory(data()).toString(),
                        "STAGEDOCTOR_SPOOL_DIR",
                        Files.createDirectory(spool()).toString()));
        launch.environment().putAll(settings);
    }

    Path data() {
        return folder.resolve("data");
    }

    Path spool() {
        return folder.resolve("spool");
    }

    void launch() throws IOException {
        process = launch.start();
    }

    void awaitReady() throws Exception {
        Patience.until(folder.getFileName() + " is ready", () -> {
            if (!isAlive()) {
                throw new AssertionError("The service exited with " + process.exitValue() + ":\n" + log());
            }
            return api.is("ready");
        });
    }

    void start() throws Exception {
        launch();
        awaitReady();
    }

    boolean isAlive() {
        return process != null && process.isAlive();
    }

    void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    void signal(String name) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid())
                .inheritIO()
                .start()
                .waitFor();
    }

    int awaitExit() throws Exception {
        return process.onExit()
                .get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS)
                .exitValue();
    }

    String log() throws IOException {
        return Files.readString(folder.resolve("service.log"));
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** Linux's folder for the process. */
    Path proc() {
        return Path.of("/proc", String.valueOf(process.pid()));
    }

    /** The same file, in the mount namespace of the process while that runs. */
    Path asItSees(Path file) {
        return isAlive() ? Path.of(proc() + "/root" + file) : file;
    }

    /** The uploads that it holds on disk. They have no names, so only its open files show them. */
    long spooled() throws IOException {
        try (Stream<Path> open = Files.list(proc().resolve("fd"))) {
            return open.filter(this::isInSpool).count();
        }
    }

    private boolean isInSpool(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).startsWith(spool());
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
