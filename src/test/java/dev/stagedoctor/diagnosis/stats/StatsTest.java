package dev.stagedoctor.diagnosis.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StatsTest {
    @Test
    void selectionAgreesWithSorting() {
        Random random = new Random(7);
        for (int round = 0; round < 500; round++) {
            int range = 1 + random.nextInt(1000);
            double[] values = random.ints(1 + random.nextInt(400), 0, range)
                    .asDoubleStream()
                    .toArray();
            double[] sorted = Arrays.stream(values).sorted().toArray();
            int count = sorted.length;
            assertThat(Stats.fiveNumbers(values))
                    .containsExactly(
                            sorted[0], sorted[count / 4], sorted[count / 2], sorted[3 * count / 4], sorted[count - 1]);
        }
    }

    @Test
    void ordersByKeyAndKeepsTies() {
        long[] keys = {1_700_000_000_005L, -1, 1_700_000_000_002L, -1};
        assertThat(Stats.order(keys.length, at -> keys[at])).containsExactly(1, 3, 2, 0);
    }
}
