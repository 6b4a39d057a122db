package dev.stagedoctor.store.embedded;

import com.sun.security.auth.module.UnixSystem;
import dev.stagedoctor.config.Secrets;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.file.PathUtils;
import org.tukaani.xz.XZInputStream;

/** PostgreSQL's programs, unpacked from the class path into the data folder. */
final class PostgresPrograms {
    private static final String OWN_DATABASE = "Set QUARKUS_DATASOURCE_JDBC_URL to use a PostgreSQL of your own.";

    private final Path folder;
    private final Path home;

    private PostgresPrograms(Path folder, Path home) {
        this.folder = folder;
        this.home = home;
    }

    static PostgresPrograms unpackInto(Path folder) throws IOException {
        String system = System.getProperty("os.name").startsWith("Mac")
                ? "darwin"
                : System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String processor =
                System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "arm_64");
        String platform = system + "-" + processor;
        URL archive = Thread.currentThread().getContextClassLoader().getResource("postgres-" + platform + ".txz");
        if (archive == null) {
            throw new IOException("this build has no PostgreSQL for " + platform + ". " + OWN_DATABASE);
        }
        // The archive's size tells releases apart, so that an upgrade of the service brings its newer PostgreSQL.
        Path home = folder.resolve(
                "programs-" + platform + "-" + archive.openConnection().getContentLengthLong());
        if (!Files.exists(home)) {
            Path draft = emptyDraft(folder);
            try (InputStream packed = archive.openStream()) {
                untar(packed, draft);
            }
            Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
        }
        return new PostgresPrograms(folder, home);
    }

    /** A place to prepare a folder before renaming it, so that a killed start leaves nothing half made. */
    static Path emptyDraft(Path folder) throws IOException {
        Path draft = folder.resolve("draft");
        if (Files.exists(draft)) {
            PathUtils.deleteDirectory(draft);
        }
        return Secrets.privateFolder(draft);
    }

    private static void untar(InputStream packed, Path target) throws IOException {
        try (TarArchiveInputStream tar =
                new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(packed)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path file = entry.resolveIn(target);
                Files.createDirectories(entry.isDirectory() ? file : file.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, file);
                    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
                }
            }
        }
    }

    /** Runs a program to its end, in the data folder. */
    void run(Path cluster, String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        boolean root = new UnixSystem().getUid() == 0;
        if (root) {
            // PostgreSQL refuses root. In a user namespace it is nobody, and still owns its files.
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(home.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().putAll(Map.of("PGDATA", cluster.toString(), "LC_ALL", "C"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed. See postgres.log in that folder. "
                    + (root ? "Try a user other than root. " : "") + OWN_DATABASE + "\n" + output.strip());
        }
    }
}
