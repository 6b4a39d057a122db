"""A Spark job with one planted cause. Its rows wait rather than compute, so eight slots are real on two cores."""

import functools
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pyspark.sql import Column, DataFrame, Observation, SparkSession
from pyspark.sql import functions as F

Checksum = tuple[int, int]
SLOWDOWN = "LAB_SLOWDOWN"


def checks() -> list[Column]:
    return [F.expr("count(*) AS n"), F.expr("coalesce(sum(bigint(_hash)), 0) AS total")]


@dataclass(frozen=True)
class Scenario:
    name: str
    cause: str
    planted: str
    tables: tuple[str, ...]
    query: Callable[..., Any]
    # What is compared before and after.
    columns: tuple[str, ...] = ("id", "amount")
    # How long a row of the result waits. The default is 10 s over 100,000 rows.
    wait_ms: str = "if(id % 100 = 0, 10, 0)"
    settings: Mapping[str, str] = field(default_factory=dict)
    # The slow step's input, where that is not a table.
    step_input: Callable[..., DataFrame] | None = None
    # The value that should be among the first three candidates, in a list because it may be NULL.
    hot_value: tuple[str | None, ...] = ()
    # Send back the result of the hot key's query before taking the remedies.
    confirm: bool = False
    on_cluster: bool = False
    slow_host: bool = False

    def inputs(self, read: Callable[..., DataFrame]) -> list[DataFrame]:
        return [read(table) for table in self.tables]

    def variables(self, spark: SparkSession, waits: bool) -> dict[str, Any]:
        """What snippets refer to, besides the tables."""
        return {"spark": spark}

    def original(self, inputs: list[DataFrame], variables: dict[str, Any]) -> Any:
        return self.query(*inputs)

    def frames(self, inputs: list[DataFrame], variables: dict[str, Any]) -> dict[str, DataFrame]:
        """The DataFrames that snippets start from, by the name of their table or its stand-in."""
        if not inputs:
            return {}
        first = self.step_input(*inputs) if self.step_input else inputs[0]
        return {
            **dict(zip(self.tables, [first, *inputs[1:]], strict=True)),
            **dict.fromkeys(("input", "output", "left", "your_table", "your_output", "left_table"), first),
        }

    def adapted(self, pyspark: str) -> str:
        """The snippet, with what its comments tell the reader to add."""
        return pyspark

    def working(self, frame: DataFrame, waits: bool) -> DataFrame:
        slowdown = f"int(coalesce(nullif(reflect('java.lang.System', 'getenv', '{SLOWDOWN}'), 'null'), '1'))"
        sleep = f"reflect('java.lang.Thread', 'sleep', bigint(({self.wait_ms}) * {int(waits)} * {slowdown}))"
        return frame.withColumn("_waited", F.expr(f"if({self.wait_ms} > 0, {sleep}, NULL)"))

    def row_hash(self) -> str:
        # hash() skips NULLs, so it could not tell which column one is in.
        return "hash(" + ", ".join(f"coalesce(string({column}), 'NULL')" for column in self.columns) + ") AS _hash"

    def compared(self, result: DataFrame, waits: bool) -> DataFrame:
        return self.working(result, waits).selectExpr(self.row_hash(), "_waited")

    def run(self, result: Any, waits: bool) -> Checksum:
        seen = Observation()
        self.compared(result, waits).observe(seen, *checks()).write.format("noop").mode("overwrite").save()
        return seen.get["n"], seen.get["total"]


class AggregateScenario(Scenario):
    """The work is in computing the column that is aggregated, so it is done wherever the raw rows are."""

    def variables(self, spark: SparkSession, waits: bool) -> dict[str, Any]:
        def with_cost(frame: DataFrame) -> DataFrame:
            amount = F.expr("if(_waited = 'never', 0, amount)")
            return self.working(frame, waits).withColumn("amount", amount).drop("_waited")

        return {"spark": spark, "with_cost": with_cost}

    def original(self, inputs: list[DataFrame], variables: dict[str, Any]) -> Any:
        return self.query(variables["with_cost"](inputs[0].repartition("plan_id")))

    def frames(self, inputs: list[DataFrame], variables: dict[str, Any]) -> dict[str, DataFrame]:
        return super().frames([variables["with_cost"](inputs[0])], variables)

    def compared(self, result: DataFrame, waits: bool) -> DataFrame:
        return result.selectExpr(self.row_hash())


class PartsScenario(Scenario):
    """The work is on each element of a collected list, so it can be done on the list's parts."""

    def variables(self, spark: SparkSession, waits: bool) -> dict[str, Any]:
        def on_parts(parts: DataFrame) -> DataFrame:
            worked = self.working(parts.withColumn("collect_list_amount", F.col("_part0")), waits)
            return worked.where("_waited IS NULL OR _waited = 'null'")

        return {"spark": spark, "on_parts": on_parts}

    def original(self, inputs: list[DataFrame], variables: dict[str, Any]) -> Any:
        return variables["on_parts"](self.query(*inputs).withColumnRenamed("collect_list_amount", "_part0"))

    def adapted(self, pyspark: str) -> str:
        return pyspark.replace("\nresult = ", "\nparts = on_parts(parts)\nresult = ")

    def run(self, result: Any, waits: bool) -> Checksum:
        return super().run(result, waits=False)


class WriteScenario(Scenario):
    def run(self, result: Any, waits: bool) -> Checksum:
        seen = Observation()
        with tempfile.TemporaryDirectory() as folder:
            hashed = result.selectExpr("*", self.row_hash())
            hashed.observe(seen, *checks()).write.partitionBy("bucket").parquet(f"{folder}/bucketed_trips")
        return seen.get["n"], seen.get["total"]


class StreamScenario(Scenario):
    def inputs(self, read: Callable[..., DataFrame]) -> list[DataFrame]:
        return [read(self.tables[0], streaming=True), *map(read, self.tables[1:])]

    def run(self, result: Any, waits: bool) -> Checksum:
        frame = self.compared(result, waits).observe("rows", *checks())
        with tempfile.TemporaryDirectory() as folder:
            writer = frame.writeStream.format("noop").option("checkpointLocation", folder)
            stream = writer.trigger(availableNow=True).start()
            stream.awaitTermination()
        batches = [progress["observedMetrics"]["rows"] for progress in stream.recentProgress]
        return sum(batch["n"] for batch in batches), sum(batch["total"] for batch in batches)


class RddScenario(Scenario):
    def variables(self, spark: SparkSession, waits: bool) -> dict[str, Any]:
        def merge(one: int, other: int) -> int:
            if waits and other % 101 == 0:
                time.sleep(0.01)
            return one + other

        def pair(row: int) -> tuple[int, int]:
            return (-1 if row % 10 < 7 else row % 400), row

        return {"spark": spark, "pairs": spark.sparkContext.range(100_000, numSlices=8).map(pair), "merge": merge}

    def original(self, inputs: list[DataFrame], variables: dict[str, Any]) -> Any:
        return variables["pairs"].groupByKey(16).mapValues(functools.partial(functools.reduce, variables["merge"]))

    def run(self, result: Any, waits: bool) -> Checksum:
        totals = result.collect()
        return len(totals), sum(hash(total) % 2**31 for total in totals)
