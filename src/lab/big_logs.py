"""Makes large real event logs of three shapes, for the benchmark: big_logs.py SHAPE FOLDER."""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F


def run(frame: DataFrame) -> None:
    frame.write.format("noop").mode("overwrite").save()


def many_stages(spark: SparkSession) -> None:
    """Ninety queries of 18 stages each, with wide plans that AQE revises as the stages finish."""
    spark.conf.set("spark.sql.shuffle.partitions", "8")
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1")
    report = spark.range(0, 2000, 1, 4).selectExpr("id", *(f"id % {50 + n} AS key_{n}" for n in range(8)))
    for n in range(8):
        measures = (f"sum(id * {m + 2}) AS measure_{n}_{m}" for m in range(6))
        totals = spark.range(0, 500, 1, 3).groupBy(F.expr(f"id % {50 + n} AS key_{n}")).agg(*map(F.expr, measures))
        report = report.join(totals, f"key_{n}", "left")
    for _ in range(90):
        run(report.repartition("id"))


def one_huge_stage(spark: SparkSession) -> None:
    """On the JVM's own RDD, whose tasks cost a fraction of SQL's or Python's."""
    spark.sparkContext._jsc.sc().range(0, 1_000_000, 1, 2).toJavaRDD().repartition(100_000).count()


def streaming(spark: SparkSession) -> None:
    source = spark.readStream.format("rate-micro-batch").options(rowsPerBatch=200, numPartitions=2).load()
    query = source.repartition(2, "value").writeStream.format("noop").start()
    while query.isActive and (query.lastProgress or {"batchId": 0})["batchId"] < 2000:
        time.sleep(0.5)
    query.stop()


SHAPES: dict[str, Callable[[SparkSession], None]] = {
    "many-stages": many_stages,
    "one-huge-stage": one_huge_stage,
    "streaming": streaming,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        settings: dict[str, str | int | float | bool | None] = {
            "spark.driver.memory": "4g",
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.log.level": "ERROR",
            "spark.ui.showConsoleProgress": "false",
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": scratch,
            "spark.eventLog.compress": "true",
            "spark.eventLog.rolling.enabled": "false",
            # A full queue drops events.
            "spark.scheduler.listenerbus.eventqueue.capacity": "1000000",
            "spark.sql.codegen.cache.maxEntries": "2000",
            "spark.sql.streaming.checkpointLocation": f"{scratch}/checkpoints",
            # The default manager starts several processes for each file that it writes.
            "spark.sql.streaming.checkpointFileManagerClass": (
                "org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager"
            ),
            "spark.hadoop.fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
        }
        spark = SparkSession.builder.master("local[4]").appName(arguments.shape).config(map=settings).getOrCreate()
        SHAPES[arguments.shape](spark)
        spark.stop()
        shutil.move(next(Path(scratch).glob("*.zstd")), arguments.folder / f"{arguments.shape}.zstd")


if __name__ == "__main__":
    main()
