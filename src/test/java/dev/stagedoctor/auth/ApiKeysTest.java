package dev.stagedoctor.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagedoctor.config.Secrets;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class ApiKeysTest {
    private static final String HASH = Secrets.sha256Hex("sd_one");

    @Test
    void readsEntriesOnLinesOfTheirOwnToo() {
        ApiKeys keys = new ApiKeys(List.of(
                "red:read:" + HASH.toUpperCase(Locale.ROOT) + "\r\nblue:write:" + Secrets.sha256Hex("sd_two") + "\n"));

        assertThat(keys.withHash(HASH)).contains(new Grant("red", false));
        assertThat(keys.withHash(Secrets.sha256Hex("sd_two"))).contains(new Grant("blue", true));
    }

    @Test
    void refusesAKeyInPlaceOfItsHashWithoutQuotingIt() {
        assertThatThrownBy(() -> new ApiKeys(List.of("red:write:sd_" + HASH)))
                .hasMessageContaining("Entry 1")
                .hasMessageNotContaining(HASH);
    }

    @Test
    void refusesOneKeyForTwoTeams() {
        assertThatThrownBy(() -> new ApiKeys(List.of("red:read:" + HASH, "blue:read:" + HASH)))
                .hasMessageContaining("repeats");
    }
}
