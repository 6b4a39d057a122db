package dev.stagedoctor.store.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The bundled PostgreSQL as a server apart from any service, which stays down until it is started again. */
public final class PostgresServer {
    public static final String USER = "stagedoctor";

    private final PostgresPrograms programs;
    private final Path cluster;
    private final int port;

    public PostgresServer(Path folder, int port, String password) throws IOException {
        this.port = port;
        programs = PostgresPrograms.unpackInto(folder);
        cluster = folder.resolve("postgres");
        Path passwordFile = Files.writeString(folder.resolve("password"), password);
        programs.run(
                cluster,
                "initdb",
                "--username=" + USER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--no-sync");
    }

    public void start() throws IOException {
        // With the check, a session that waits for a lock notices that its client was killed.
        String options = "-p " + port
                + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c client_connection_check_interval=200";
        programs.run(cluster, "pg_ctl", "start", "--wait", "--log=postgres.log", "--options=" + options);
    }

    public void stop() throws IOException {
        programs.run(cluster, "pg_ctl", "stop", "--wait", "--mode=fast");
    }

    public void kill() throws IOException {
        kill(processes(cluster));
        Files.deleteIfExists(cluster.resolve("postmaster.pid"));
    }

    public static void kill(List<ProcessHandle> processes) {
        processes.forEach(ProcessHandle::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }

    /** Every process of the server in this folder, if one runs. */
    public static List<ProcessHandle> processes(Path cluster) throws IOException {
        Path pidFile = cluster.resolve("postmaster.pid");
        List<ProcessHandle> processes = new ArrayList<>();
        if (Files.exists(pidFile)) {
            ProcessHandle.of(Long.parseLong(Files.readAllLines(pidFile).get(0)))
                    .filter(process -> process.info().command().orElse("").endsWith("/bin/postgres"))
                    .ifPresent(postmaster -> {
                        processes.add(postmaster);
                        postmaster.descendants().forEach(processes::add);
                    });
        }
        return processes;
    }
}
