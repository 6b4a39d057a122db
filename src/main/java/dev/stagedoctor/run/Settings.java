package dev.stagedoctor.run;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Spark settings that diagnosis reads. Logs hold secrets, so other keys and free-text values never get in. */
public record Settings(SortedMap<String, String> values) {
    public static final Settings NONE = new Settings(new TreeMap<>());

    public static final Set<String> KEPT = Set.of(
            "spark.cores.max",
            "spark.decommission.enabled",
            "spark.default.parallelism",
            "spark.driver.maxResultSize",
            "spark.driver.memory",
            "spark.dynamicAllocation.enabled",
            "spark.dynamicAllocation.initialExecutors",
            "spark.dynamicAllocation.maxExecutors",
            "spark.dynamicAllocation.minExecutors",
            "spark.excludeOnFailure.enabled",
            "spark.executor.cores",
            "spark.executor.instances",
            "spark.executor.memory",
            "spark.executor.memoryOverhead",
            "spark.executor.memoryOverheadFactor",
            "spark.executor.pyspark.memory",
            "spark.locality.wait",
            "spark.memory.fraction",
            "spark.memory.offHeap.enabled",
            "spark.memory.offHeap.size",
            "spark.reducer.maxSizeInFlight",
            "spark.scheduler.minRegisteredResourcesRatio",
            "spark.shuffle.accurateBlockSkewedFactor",
            "spark.shuffle.io.maxRetries",
            "spark.shuffle.io.retryWait",
            "spark.shuffle.service.enabled",
            "spark.speculation",
            "spark.speculation.multiplier",
            "spark.speculation.quantile",
            "spark.sql.adaptive.advisoryPartitionSizeInBytes",
            "spark.sql.adaptive.autoBroadcastJoinThreshold",
            "spark.sql.adaptive.coalescePartitions.enabled",
            "spark.sql.adaptive.coalescePartitions.initialPartitionNum",
            "spark.sql.adaptive.coalescePartitions.minPartitionSize",
            "spark.sql.adaptive.coalescePartitions.parallelismFirst",
            "spark.sql.adaptive.enabled",
            "spark.sql.adaptive.forceOptimizeSkewedJoin",
            "spark.sql.adaptive.optimizeSkewsInRebalancePartitions.enabled",
            "spark.sql.adaptive.skewJoin.enabled",
            "spark.sql.adaptive.skewJoin.skewedPartitionFactor",
            "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes",
            "spark.sql.autoBroadcastJoinThreshold",
            "spark.sql.files.maxPartitionBytes",
            "spark.sql.files.maxRecordsPerFile",
            "spark.sql.files.minPartitionNum",
            "spark.sql.files.openCostInBytes",
            "spark.sql.shuffle.partitions",
            "spark.sql.shuffle.spreadNullJoinKeys.enabled",
            "spark.storage.decommission.enabled",
            "spark.task.cpus",
            "spark.task.maxFailures",
            "spark.yarn.executor.memoryOverhead");

    private static final Pattern AMOUNT = Pattern.compile("(-?\\d{1,19}(?:\\.\\d{1,9})?) ?([kmgtp]?b?|ms|s|min)");
    private static final Set<String> WORDS = Set.of("true", "false", "auto");
    private static final String BYTE_UNITS = "bkmgtp";

    public Settings {
        values = Collections.unmodifiableSortedMap(new TreeMap<>(values));
    }

    /** These settings, overridden by those of the given ones that may be kept. */
    public Settings with(Map<String, String> changes) {
        SortedMap<String, String> merged = new TreeMap<>(values);
        changes.forEach((key, value) -> {
            String plain = value.strip().toLowerCase(Locale.ROOT);
            if (KEPT.contains(key)
                    && (WORDS.contains(plain) || AMOUNT.matcher(plain).matches())) {
                merged.put(key, plain);
            }
        });
        return merged.equals(values) ? this : new Settings(merged);
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    public boolean flag(String key, boolean sparkDefault) {
        return has(key) ? "true".equals(values.get(key)) : sparkDefault;
    }

    public double number(String key, double sparkDefault) {
        Matcher amount = AMOUNT.matcher(values.getOrDefault(key, ""));
        return amount.matches() ? Double.parseDouble(amount.group(1)) : sparkDefault;
    }

    /** A size such as {@code 64m}. Spark reads a bare number in a unit that depends on the key. */
    public long bytes(String key, long bareUnit, long sparkDefault) {
        Matcher amount = AMOUNT.matcher(values.getOrDefault(key, ""));
        if (!amount.matches()) {
            return sparkDefault;
        }
        String suffix = amount.group(2);
        double unit = suffix.isEmpty() ? bareUnit : Math.pow(1024, BYTE_UNITS.indexOf(suffix.charAt(0)));
        return (long) (Double.parseDouble(amount.group(1)) * unit);
    }
}
