package dev.stagedoctor.diagnosis.remedy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagedoctor.diagnosis.result.Join;
import dev.stagedoctor.diagnosis.result.Operator;
import dev.stagedoctor.diagnosis.result.Remedy;
import dev.stagedoctor.diagnosis.result.Site;
import dev.stagedoctor.diagnosis.result.Table;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QuotingTest {
    @Test
    void aNameStaysOneIdentifier() {
        assertThat(Sql.identifier("order")).isEqualTo("`order`");
        assertThat(Sql.identifier("a`; DROP TABLE t; --")).isEqualTo("`a``; DROP TABLE t; --`");
        assertThat(Sql.table(new Table(List.of("a.b", "c"), null, List.of()))).isEqualTo("`a.b`.`c`");
    }

    @Test
    void sparkDoesNotExpandVariablesInNamesOrValues() {
        assertThat(Sql.identifier("${env:HOME}")).isEqualTo("`$${unset}{env:HOME}`");
        assertThat(Sql.literal("${env:HOME}", "string")).isEqualTo("'\\u0024{env:HOME}'");
    }

    @Test
    void aValueStaysOneLiteral() {
        assertThat(Sql.literal("it's \\\n\0", "string")).isEqualTo("'it\\'s \\\\\\n\\u0000'");
        assertThat(Sql.literal("-1", "bigint")).isEqualTo("-1");
        assertThat(Sql.literal("1 OR true", "bigint")).isEqualTo("CAST('1 OR true' AS bigint)");
        assertThat(Sql.literal("1", "int) OR (true")).isEqualTo("'1'");
    }

    @Test
    void namesAndValuesStayInsideTheStringsOfDataFrameCode() {
        String hostile = "x\"\"\")\nEVIL(\\\"";
        for (Operator operator : Operator.values()) {
            Given given = Given.skewedJoin(Join.Type.INNER, Join.Position.LEFT)
                    .operator(operator)
                    .table("parquet", hostile)
                    .key(hostile, "string", false)
                    .confirmed(hostile)
                    .broadcastable(Join.Position.RIGHT)
                    .calls(Given.call("sum", hostile, Site.Frame.RUNNING_ROWS))
                    .orderBy(hostile, false);
            List<String> scripts = given.prescribed().remedies().stream()
                    .map(Remedy::code)
                    .filter(Objects::nonNull)
                    .flatMap(code -> Stream.of(code.pyspark(), code.scala()))
                    .toList();
            assertThat(scripts)
                    .isNotEmpty()
                    .allSatisfy(script -> assertThat(script.replaceAll("\"(?:\\\\.|[^\"\\\\\\n])*+\"", ""))
                            .doesNotContain("EVIL", "\""));
        }
    }

    @Test
    void aTableJoinedWithItselfGetsTwoVariables() {
        Given given = Given.skewedJoin(Join.Type.INNER, Join.Position.LEFT).table("parquet", "plans");
        assertThat(given.remedy("SALT_KEY").code().pyspark()).contains("left_df", "right_df");
    }
}
