package dev.stagedoctor.run;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The plan metrics that diagnosis reads. Readers drop all others. */
public enum SqlMetric {
    OUTPUT_ROWS("number of output rows"),
    RECORDS_READ("records read"),
    LOCAL_BYTES_READ("local bytes read"),
    REMOTE_BYTES_READ("remote bytes read"),
    LOCAL_BLOCKS_READ("local blocks read"),
    REMOTE_BLOCKS_READ("remote blocks read"),
    SHUFFLE_RECORDS_WRITTEN("shuffle records written"),
    SHUFFLE_BYTES_WRITTEN("shuffle bytes written"),
    DATA_SIZE("data size"),
    FILES_READ("number of files read"),
    FILE_BYTES_READ("size of files read"),
    PARTITIONS_READ("number of partitions read"),
    FILES_WRITTEN("number of written files"),
    BYTES_WRITTEN("written output"),
    PARTITIONS_WRITTEN("number of dynamic part"),
    SKEWED_PARTITIONS("number of skewed partitions"),
    SKEWED_SPLITS("number of skewed partition splits"),
    ICEBERG_FILES_READ("number of result data files"),
    ICEBERG_FILE_BYTES_READ("total data file size (bytes)");

    private static final Map<String, SqlMetric> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(SqlMetric::sparkName, metric -> metric));

    private final String sparkName;

    SqlMetric(String sparkName) {
        this.sparkName = sparkName;
    }

    public String sparkName() {
        return sparkName;
    }

    public static @Nullable SqlMetric named(String sparkName) {
        return BY_NAME.get(sparkName);
    }
}
