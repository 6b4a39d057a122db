package dev.stagedoctor.auth;

import dev.stagedoctor.config.Secrets;
import dev.stagedoctor.config.ServiceSettings;
import dev.stagedoctor.store.UploadKey;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.NewCookie;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;

/** The ways in that are configured, and the session of a browser that signed in with an API key. */
@Singleton
public class SignIn {
    static final String COOKIE = "stagedoctor_session";

    private static final Duration SESSION = Duration.ofHours(12);

    private final ApiKeys keys;
    private final UploadKey sealer;
    private final boolean tokens;
    private final boolean codeFlow;

    SignIn(ServiceSettings settings, UploadKey sealer, Config config) {
        this.sealer = sealer;
        keys = new ApiKeys(settings.apiKeys().orElse(List.of()));
        boolean provider = config.getOptionalValue("quarkus.oidc.auth-server-url", String.class)
                .isPresent();
        tokens = provider
                || config.getOptionalValue("quarkus.oidc.public-key", String.class)
                        .isPresent();
        codeFlow = provider
                && !config.getOptionalValue("quarkus.oidc.application-type", String.class)
                        .orElse("service")
                        .equalsIgnoreCase("service");
    }

    public boolean required() {
        return offersKeys() || tokens;
    }

    public boolean offersKeys() {
        return !keys.isEmpty();
    }

    /** Whether a browser can be sent to the OIDC provider. */
    public boolean offersOidc() {
        return codeFlow;
    }

    /** A session for a valid key. It does not hold the key, and ends when the key is removed. */
    public Optional<NewCookie> withKey(String key, boolean https) {
        String hash = Secrets.sha256Hex(key.strip());
        String session = hash + Instant.now().plus(SESSION).getEpochSecond();
        return keys.withHash(hash)
                .map(grant -> cookie().value(Base64.getUrlEncoder()
                                .withoutPadding()
                                .encodeToString(sealer.seal(session.getBytes(StandardCharsets.UTF_8), COOKIE)))
                        .maxAge((int) SESSION.toSeconds())
                        .secure(https)
                        .build());
    }

    public NewCookie signOut() {
        return cookie().value("").maxAge(0).build();
    }

    /** Lax, so that a link from Airflow or a chat opens a report. */
    private static NewCookie.Builder cookie() {
        NewCookie.Builder builder = new NewCookie.Builder(COOKIE);
        builder.path("/").httpOnly(true).sameSite(NewCookie.SameSite.LAX);
        return builder;
    }

    Optional<Grant> ofKey(String key) {
        return keys.withHash(Secrets.sha256Hex(key));
    }

    Optional<Grant> ofSession(String cookie) {
        int hashLength = 64;
        try {
            return sealer.open(Base64.getUrlDecoder().decode(cookie), COOKIE)
                    .map(plain -> new String(plain, StandardCharsets.UTF_8))
                    .filter(session -> Long.parseLong(session.substring(hashLength))
                            > Instant.now().getEpochSecond())
                    .flatMap(session -> keys.withHash(session.substring(0, hashLength)));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }
}
