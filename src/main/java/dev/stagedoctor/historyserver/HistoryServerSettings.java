package dev.stagedoctor.historyserver;

import dev.stagedoctor.pipeline.Audience;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithParentName;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** The Spark History Servers from which logs may be fetched. */
@ConfigMapping(prefix = "stagedoctor.history-servers")
public interface HistoryServerSettings {
    /** By the name that clients use. */
    @WithParentName
    Map<String, Server> servers();

    /** One History Server. */
    interface Server extends Audience {
        /** The address of its web UI, with any path that a proxy puts before it. */
        URI url();

        /** Sent as a bearer token. */
        Optional<String> token();

        /** With the password, sent as basic authentication. */
        Optional<String> username();

        Optional<String> password();

        /** How long it may stay silent during a request. */
        @WithDefault("60s")
        Duration timeout();

        /** How long to wait for a log to appear and be finished, or for the server to be back. */
        @WithDefault("2m")
        Duration patience();
    }
}
