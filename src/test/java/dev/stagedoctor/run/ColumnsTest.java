package dev.stagedoctor.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnsTest {
    @ParameterizedTest
    @ValueSource(longs = {-1, 0, 1_798_912_634_740L, Long.MAX_VALUE})
    void keepsEveryValueAsItWidens(long first) {
        Random random = new Random(first);
        long[] values = IntStream.range(0, 300)
                .mapToLong(row -> row < 100 ? first : row < 200 ? first - random.nextInt(1000) : random.nextLong())
                .toArray();
        Columns columns = new Columns(2);

        for (int row = 0; row < values.length; row++) {
            columns.add(1, row, values[row]);

            assertThat(IntStream.rangeClosed(0, row)
                            .mapToLong(at -> columns.get(1, at))
                            .toArray())
                    .containsExactly(Arrays.copyOf(values, row + 1));
            assertThat(columns.isConstant(1)).isEqualTo(row < 100);
        }
    }
}
