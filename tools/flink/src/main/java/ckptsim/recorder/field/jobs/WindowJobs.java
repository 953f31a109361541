package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;

/** Jobs whose windows fire in bursts. */
public final class WindowJobs {
    public static void windowCatchUp(Parts p) {
        var totals = p.read("orders")
                .keyBy(e -> e.item)
                .window(TumblingEventTimeWindows.of(Duration.ofSeconds(20)))
                .sum("amount")
                .name("Window");
        Parts.write(totals.map(Remote.each(900)).name("Upsert"), "Totals");
    }

    public static void sliding(Parts p) {
        var sums = p.read("orders")
                .keyBy(e -> e.item)
                .window(SlidingEventTimeWindows.of(Duration.ofSeconds(15), Duration.ofSeconds(5)))
                .sum("amount")
                .name("Trend");
        Parts.write(sums.rebalance().map(Remote.each(1200)).name("Publish"), "Trends");
    }

    public static void clockWindow(Parts p) {
        var sums = p.read("orders")
                .keyBy(e -> e.item)
                .window(TumblingProcessingTimeWindows.of(Duration.ofSeconds(7)))
                .sum("amount")
                .name("Sum");
        Parts.write(sums.rebalance().map(new Remote.Batches(300, 1100)).name("Upsert"), "Sums");
    }

    public static void windowBatches(Parts p) {
        var sums = p.read("orders")
                .keyBy(e -> e.item)
                .window(TumblingEventTimeWindows.of(Duration.ofSeconds(8)))
                .sum("amount")
                .name("Sum");
        Parts.write(sums.map(new Remote.Batches(1000, 1300)).name("Upsert"), "Sums");
    }

    public static void laggingPartition(Parts p) {
        var sums = p.read("orders")
                .map(Remote.each(550))
                .name("Decode")
                .keyBy(e -> e.item)
                .window(TumblingEventTimeWindows.of(Duration.ofSeconds(4)))
                .sum("amount")
                .name("Sum");
        Parts.write(sums.map(Remote.each(1800)).name("Upsert"), "Sums");
    }

    public static void windowCommit(Parts p) {
        var sums = p.read("orders")
                .keyBy(e -> e.item)
                .window(TumblingEventTimeWindows.of(Duration.ofSeconds(2)))
                .sum("amount")
                .name("Sum");
        Parts.write(sums.map(new Remote.Commits(3_300_000)).name("Publish").setParallelism(1), "Sums")
                .setParallelism(1);
    }

    public static void slidingBacklog(Parts p) {
        var sums = p.read("orders")
                .keyBy(e -> e.item)
                .window(SlidingEventTimeWindows.of(Duration.ofSeconds(6), Duration.ofSeconds(2)))
                .sum("amount")
                .name("Trend");
        Parts.write(sums.keyBy(e -> e.usr).map(Remote.each(1500)).name("Publish"), "Trends");
    }

    public static void windowAsync(Parts p) {
        var sums = p.read("orders")
                .keyBy(e -> e.item)
                .window(TumblingEventTimeWindows.of(Duration.ofSeconds(8)))
                .sum("amount")
                .name("Sum");
        Parts.write(
                AsyncDataStream.unorderedWait(sums.rebalance(), Remote.async(50_000), 1, TimeUnit.MINUTES, 20)
                        .name("Store"),
                "Stored");
    }

    public static void clockTotals(Parts p) {
        var sums = p.read("orders")
                .keyBy(e -> e.item)
                .window(TumblingProcessingTimeWindows.of(Duration.ofSeconds(8)))
                .sum("amount")
                .name("Sum");
        Parts.write(sums.keyBy(e -> e.usr).map(Remote.each(1500)).name("Report"), "Reports");
    }
}
