package dev.stagedoctor.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagedoctor.problem.Refusal;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteRulesTest {
    @ParameterizedTest
    @CsvSource({
        "false, localhost:8080, , ",
        "false, 127.0.0.1:8080, http://127.0.0.1:8080, ",
        "false, [::1]:8080, , ",
        "false, other.example:8080, , FOREIGN_HOST",
        "false, 127.0.0.1.other.example, , FOREIGN_HOST",
        "false, localhost:8080, http://localhost:3000, FOREIGN_ORIGIN",
        "false, localhost:8080, null, FOREIGN_ORIGIN",
        "true, doctor.example, https://doctor.example, ",
        "true, doctor.example, https://other.example, FOREIGN_ORIGIN"
    })
    void admitsOnlyItsOwnSite(boolean credentials, String host, String origin, String code) {
        assertThat(SiteRules.check(credentials, host, origin).map(Refusal::code))
                .isEqualTo(Optional.ofNullable(code));
    }

    @Test
    void withoutCredentialsListensOnLoopbackOnly() {
        SiteRules.requireLoopback("127.0.0.1");

        assertThatThrownBy(() -> SiteRules.requireLoopback("0.0.0.0")).hasMessageContaining("STAGEDOCTOR_API_KEYS");
    }
}
