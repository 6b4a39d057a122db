"""What the lab plants."""

from collections.abc import Callable

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from proof.scenario import AggregateScenario, PartsScenario, RddScenario, Scenario, StreamScenario, WriteScenario
from proof.tables import AWKWARD_COLUMN

AQE = {"spark.sql.adaptive.enabled": "true"}
JOINED = ("id", "amount", "plan_name")
SKEW, FEW = "DATA_SKEW", "TOO_FEW_PARTITIONS"
BY_TIME = "PARTITION BY plan_id ORDER BY started DESC"


def join(how: str, key: str = "plan_id") -> Callable[[DataFrame, DataFrame], DataFrame]:
    return lambda left, right: left.join(right, left[f"`{key}`"] == right[f"`{key}`"], how)


def adding(*columns: str) -> Callable[[DataFrame], DataFrame]:
    return lambda frame: frame.selectExpr("*", *columns)


def unchanged(frame: DataFrame) -> DataFrame:
    return frame


def exploded(trips: DataFrame) -> DataFrame:
    copies = "explode(sequence(0, if(id = 4242, 299999, 0))) AS leg"
    return trips.selectExpr("id AS trip", "amount", copies).selectExpr("trip + leg AS id", "amount")


def aggregated(trips: DataFrame) -> DataFrame:
    calls = ("count(*) AS count", "sum(amount) AS sum_amount", "avg(amount) AS avg_amount", "max(id) AS max_id")
    return trips.groupBy("plan_id").agg(*map(F.expr, calls))


def bucketed(trips: DataFrame) -> DataFrame:
    return trips.selectExpr("*", "plan_id % 90 AS bucket")


JOINS = [
    Scenario(
        "join-null", SKEW, "70% NULL on the left of a left join, under AQE's threshold",
        ("guest_trips", "plans"), join("left"), JOINED, hot_value=(None,),
        settings={**AQE, "spark.sql.adaptive.coalescePartitions.enabled": "false"},
    ),
    Scenario(
        "join-placeholder", SKEW, "70% 'N/A' in an inner join, on a column with quotes in its name",
        ("coded_trips", "coded_plans"), join("inner", AWKWARD_COLUMN), JOINED, hot_value=("N/A",),
    ),
    Scenario(
        "join-right", SKEW, "70% one real key on the right of a right join",
        ("plans", "fleet_trips"), join("right"), JOINED,
    ),
    Scenario(
        "join-confirmed", SKEW, "70% one real key in a semi join, confirmed by its query",
        ("fleet_trips", "plans"), join("left_semi"), confirm=True,
    ),
    Scenario(
        "join-full", SKEW, "70% -1 in a full outer join",
        ("legacy_trips", "plans"), join("full"), JOINED, hot_value=("-1",),
    ),
    Scenario(
        "join-optional-side", SKEW, "70% one real key on the right of a left join",
        ("plans", "fleet_trips"), join("left"), JOINED,
    ),
    Scenario(
        "join-explosion", "ROW_EXPLOSION", "one key 334 times on the left and 667 times on the right",
        ("pooled_trips", "pooled_plans"), join("inner"), JOINED, "if(pmod(hash(id, plan_name), 300) = 0, 10, 0)",
    ),
    StreamScenario(
        "stream-join", SKEW, "70% NULL in a stream's left join with a table, over two batches",
        ("guest_trips", "plans"), join("left"), JOINED, hot_value=(None,),
    ),
    Scenario(
        "missed-broadcast", "MISSED_BROADCAST", "three million wide rows shuffled to meet 4,000; real work",
        ("wide_trips", "plans"), join("inner"), ("id", "note", "plan_name"), "0",
        settings={"spark.master": "local[2]"},
    ),
]  # fmt: skip

OPERATORS = [
    AggregateScenario(
        "aggregate-repartitioned", SKEW, "70% -1, repartitioned by the key before sum, count, avg and max",
        ("legacy_trips",), aggregated, ("plan_id", "count", "sum_amount", "round(avg_amount, 6)", "max_id"),
        hot_value=("-1",),
    ),
    PartsScenario(
        "aggregate-list", SKEW, "70% NULL in a collect_list, with work on each element",
        ("guest_trips",),
        lambda trips: trips.groupBy("plan_id").agg(F.collect_list("amount").alias("collect_list_amount")),
        ("plan_id", "array_sort(collect_list_amount)"), "10 * size(filter(collect_list_amount, a -> a < 10))",
        hot_value=(None,),
    ),
    Scenario(
        "window-total", SKEW, "70% NULL in a window of totals",
        ("guest_trips",),
        adding(*(f"{call}(amount) OVER (PARTITION BY plan_id) AS {call}_amount" for call in ("sum", "max"))),
        ("id", "sum_amount", "max_amount"), hot_value=(None,),
    ),
    Scenario(
        "window-running", SKEW, "70% -1 in a descending rank and running sum, with ties and NULLs",
        ("legacy_trips",), adding(f"rank() OVER ({BY_TIME}) AS rank", f"sum(amount) OVER ({BY_TIME}) AS sum_amount"),
        ("id", "rank", "sum_amount"), hot_value=("-1",),
    ),
    Scenario(
        "window-global", FEW, "row_number() with no PARTITION BY",
        ("trips",), adding("row_number() OVER (ORDER BY started, id) AS row_number"), ("id", "row_number"),
    ),
    Scenario("sort", SKEW, "70% one value in ORDER BY", ("fleet_trips",), lambda trips: trips.orderBy("plan_id")),
    Scenario(
        "repartition", SKEW, "70% -1 in a repartition by key",
        ("legacy_trips",), lambda trips: trips.repartition("plan_id"), hot_value=("-1",),
    ),
    Scenario("big-file", SKEW, "70% of the rows in one gzip file", ("archived_trips",), unchanged),
    Scenario(
        "generator", "ROW_EXPLOSION", "one row explodes into 300,000",
        ("trips",), exploded, wait_ms="if(id % 400 = 0, 10, 0)", step_input=exploded,
    ),
    Scenario(
        "costly-rows", "COMPUTE_SKEW", "the rows of one file take 16 times as long",
        ("trips",), unchanged, wait_ms="if(id % 100 = 0, if(id BETWEEN 25000 AND 37499, 48, 3), 0)",
    ),
    RddScenario("rdd-group", SKEW, "70% one key in a Python RDD's groupByKey", (), unchanged),
]  # fmt: skip

SIZES = [
    Scenario(
        "few-keys", SKEW, "two keys for 16 partitions", ("tiered_trips",), lambda trips: trips.repartition("plan_id")
    ),
    Scenario(
        "few-by-setting", FEW, "spark.sql.shuffle.partitions is 2",
        ("trips",), lambda trips: trips.repartition("id"), settings={"spark.sql.shuffle.partitions": "2"},
    ),
    Scenario(
        "few-by-aqe", FEW, "AQE merges small partitions of costly rows",
        ("trips",), lambda trips: trips.repartition("id"), settings=AQE,
    ),
    Scenario("few-in-code", FEW, "repartition(2, id)", ("trips",), lambda trips: trips.repartition(2, "id")),
    Scenario(
        "many-partitions", "TOO_MANY_PARTITIONS", "spark.sql.shuffle.partitions is 2,000; real work",
        ("trips",), lambda trips: trips.repartition("id"), wait_ms="0",
        settings={"spark.master": "local[2]", "spark.sql.shuffle.partitions": "2000"},
    ),
    Scenario(
        "small-files-read", "SMALL_FILES", "2,000 files of 50 rows; real work",
        ("scattered_trips",), unchanged, wait_ms="0", settings={"spark.master": "local[2]"},
    ),
    WriteScenario(
        "small-files-written", "SMALL_FILES", "eight tasks each write to 90 folders; real work",
        ("trips",), bucketed, step_input=bucketed,
        settings={"spark.master": "local[2]", "spark.sql.files.maxPartitionBytes": "4m"},
    ),
    WriteScenario(
        "small-files-adaptive", "SMALL_FILES", "the same with AQE on",
        ("trips",), bucketed, step_input=bucketed,
        settings={**AQE, "spark.master": "local[2]", "spark.sql.files.maxPartitionBytes": "4m"},
    ),
]  # fmt: skip

CLUSTER = [
    Scenario(
        "slow-host", "SLOW_EXECUTOR", "rows take 12 times as long on one of four hosts",
        ("trips",), lambda trips: trips.repartition("id"), wait_ms="if(id % 100 = 0, 16, 0)",
        on_cluster=True, slow_host=True,
    ),
    Scenario(
        "memory", "MEMORY_PRESSURE", "half the partitions of a sort are too big for a 512 MB executor; real work",
        ("uneven_trips",), lambda trips: trips.repartition("id").sortWithinPartitions("amount"),
        ("id", "note"), "0", on_cluster=True,
        settings={
            "spark.cores.max": "1", "spark.executor.cores": "1", "spark.memory.fraction": "0.2",
            "spark.buffer.pageSize": "1m", "spark.sql.shuffle.partitions": "8",
        },
    ),
]  # fmt: skip

FUTILE = Scenario(
    "futile", SKEW, "70% NULL in a left join, on two executors",
    ("guest_trips", "plans"), join("left"), JOINED, hot_value=(None,),
    settings={"spark.cores.max": "4"}, on_cluster=True,
)  # fmt: skip

# What the finding lists under "avoid", as settings.
FALSE_CURES = {
    "SPECULATION": {"spark.speculation": "true", "spark.speculation.efficiency.enabled": "false"},
    "ADD_EXECUTORS": {"spark.cores.max": "8"},
    "MORE_PARTITIONS": {"spark.sql.shuffle.partitions": "64"},
}

SCENARIOS = [*JOINS, *OPERATORS, *SIZES, *CLUSTER, FUTILE]
