package dev.stagedoctor.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** Tests that share real processes. They need the packaged service, so {@code mvn verify} runs them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(300)
abstract class Trial {
    final Cluster cluster;

    Trial() throws IOException {
        cluster = new Cluster(getClass().getSimpleName());
    }

    @AfterEach
    void noHeapWasExhausted() throws IOException {
        for (Replica replica : cluster.replicas) {
            assertThat(replica.log()).doesNotContain("OutOfMemoryError");
        }
    }

    @AfterAll
    void endProcesses() {
        cluster.close();
    }

    void assertSucceedsOnce(Api api, String name, String id) throws Exception {
        assertThat(api.finalOutcome(id)).isEqualTo("SUCCEEDED");
        assertThat(cluster.database().endings(name)).isOne();
    }

    /** Sends the upload, or sends it again. */
    void assertDiagnosedOnce(Api api, String name, Path log) throws Exception {
        assertSucceedsOnce(api, name, api.diagnose(name, log).id());
    }
}
