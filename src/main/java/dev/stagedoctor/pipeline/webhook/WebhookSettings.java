package dev.stagedoctor.pipeline.webhook;

import dev.stagedoctor.pipeline.Audience;
import io.smallrye.config.ConfigMapping;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/** Where to tell of gates that did not pass. */
@ConfigMapping(prefix = "stagedoctor.notify")
public interface WebhookSettings {
    /** The address at which people open this service, for the link in a message. */
    Optional<URI> publicUrl();

    /** By a name of your choice. */
    Map<String, Webhook> webhooks();

    /** One receiver. */
    interface Webhook extends Audience {
        /** Gets a POST with JSON. */
        URI url();

        /** Sent as a bearer token. */
        Optional<String> token();
    }
}
