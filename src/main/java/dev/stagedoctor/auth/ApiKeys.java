package dev.stagedoctor.auth;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The configured API keys. Only their hashes are known; a key is 256 random bits, so a fast hash is enough. */
final class ApiKeys {
    static final Pattern ENTRY = Pattern.compile("([A-Za-z0-9][\\w.-]{0,62}):(read|write):(\\p{XDigit}{64})");

    private final Map<String, Grant> byHash = new HashMap<>();

    ApiKeys(List<String> entries) {
        List<String> written = entries.stream()
                .flatMap(entry -> Pattern.compile("\\s+").splitAsStream(entry))
                .filter(entry -> !entry.isEmpty())
                .toList();
        for (String entry : written) {
            Matcher parts = ENTRY.matcher(entry);
            // The entry is not quoted: by mistake it may hold the key itself.
            String which = "Entry " + (byHash.size() + 1) + " of STAGEDOCTOR_API_KEYS ";
            if (!parts.matches()) {
                throw new ConfigurationException(
                        which + "is not TEAM:read:HASH or TEAM:write:HASH. Make one with: stagedoctor key TEAM write");
            }
            if (byHash.put(
                            parts.group(3).toLowerCase(Locale.ROOT),
                            new Grant(parts.group(1), parts.group(2).equals("write")))
                    != null) {
                throw new ConfigurationException(which + "repeats an earlier key. Each key is for one team.");
            }
        }
    }

    boolean isEmpty() {
        return byHash.isEmpty();
    }

    Optional<Grant> withHash(String hash) {
        return Optional.ofNullable(byHash.get(hash));
    }
}
