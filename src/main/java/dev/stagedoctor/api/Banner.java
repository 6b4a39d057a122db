package dev.stagedoctor.api;

import dev.stagedoctor.auth.SignIn;
import dev.stagedoctor.store.embedded.EmbeddedPostgres;
import io.quarkus.vertx.http.HttpServerStart;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.ObservesAsync;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/** Tells whoever started the service where it is and what to try first. */
@ApplicationScoped
class Banner {
    void print(@ObservesAsync HttpServerStart started, SignIn signIn, Config config) {
        boolean embedded =
                config.getValue(EmbeddedPostgres.URL_SETTING, String.class).endsWith(EmbeddedPostgres.URL_END);
        if (!embedded
                && config.getOptionalValue("stagedoctor.upload-key", String.class)
                        .isEmpty()) {
            Logger.getLogger(Banner.class)
                    .warn(
                            "STAGEDOCTOR_UPLOAD_KEY is not set, so only replicas with the same data folder can take over this one's queued uploads");
        }
        if (config.getValue("quarkus.log.console.json.enabled", Boolean.class)) {
            return;
        }
        String host = started.options().getHost().replaceAll("^(0\\.0\\.0\\.0|::)$", "127.0.0.1");
        String address = "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + config.getValue("quarkus.http.port", String.class);
        String credentials = signIn.required() ? " -H \"Authorization: Bearer $STAGEDOCTOR_API_KEY\"" : "";
        System.out.printf("""

                Stage Doctor is at %1$s, and its API reference at %1$s/q/swagger-ui
                Try it on the bundled example log:

                  curl -s %1$s%2$s | curl -s -X POST -T - -H 'Accept: text/plain'%3$s '%1$s%4$s?wait=60'
                %n""", address, ExampleResource.PATH, credentials, DiagnosesResource.PATH);
    }
}
