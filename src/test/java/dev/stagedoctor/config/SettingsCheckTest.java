package dev.stagedoctor.config;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsCheckTest {
    @ParameterizedTest
    @ValueSource(strings = {"90", "0", "0d", "-1d"})
    void refusesARetentionThatWouldDeleteByMistake(String written) {
        SettingsCheck.requireRetention("90d");

        assertThatThrownBy(() -> SettingsCheck.requireRetention(written)).hasMessageContaining("90d");
    }
}
