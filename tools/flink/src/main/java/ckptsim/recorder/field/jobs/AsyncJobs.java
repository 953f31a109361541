package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;

/** Jobs with asynchronous I/O. */
public final class AsyncJobs {
    public static void asyncEnrich(Parts p) {
        var enriched = AsyncDataStream.unorderedWait(
                        p.read("orders").rebalance(), Remote.async(80_000), 1, TimeUnit.MINUTES, 50)
                .name("Enrich");
        Parts.write(enriched.keyBy(e -> e.usr).sum("amount").name("Total"), "Totals");
    }

    public static void orderedAsync(Parts p) {
        var parsed = p.read("orders").keyBy(e -> e.usr).map(Remote.each(150)).name("Parse");
        var priced = AsyncDataStream.orderedWait(parsed.rebalance(), Remote.async(20_000), 1, TimeUnit.MINUTES, 30)
                .name("Price");
        Parts.write(priced, "Priced");
    }

    public static void asyncThenSlow(Parts p) {
        var located = AsyncDataStream.orderedWait(p.read("orders"), Remote.async(10_000), 1, TimeUnit.MINUTES, 200)
                .name("Locate");
        Parts.write(located.keyBy(e -> e.item).map(Remote.each(1400)).name("Store"), "Stored");
    }

    public static void asyncBatches(Parts p) {
        var rated = AsyncDataStream.unorderedWait(
                        p.read("orders").keyBy(e -> e.usr), Remote.async(30_000), 1, TimeUnit.MINUTES, 20)
                .name("Rate");
        Parts.write(rated.rebalance().map(new Remote.Batches(100_000, 300)).name("Load"), "Rated");
    }

    public static void filterAsync(Parts p) {
        var kept = p.read("orders").filter(e -> e.amount >= 75).name("Large");
        var checked = AsyncDataStream.orderedWait(kept, Remote.async(8000), 1, TimeUnit.MINUTES, 20)
                .name("Check");
        Parts.write(checked.keyBy(e -> e.usr).map(Remote.each(1500)).name("Book"), "Booked");
    }

    public static void twoAsync(Parts p) {
        var located = AsyncDataStream.unorderedWait(
                        p.read("orders").rebalance(), Remote.async(10_000), 1, TimeUnit.MINUTES, 100)
                .name("Locate");
        Parts.write(
                AsyncDataStream.orderedWait(located.rebalance(), Remote.async(60_000), 1, TimeUnit.MINUTES, 80)
                        .name("Rate"),
                "Rated");
    }

    public static void keyedAsync(Parts p) {
        Parts.write(
                AsyncDataStream.orderedWait(
                                p.read("orders").keyBy(e -> e.usr).map(e -> e).name("Parse"),
                                Remote.async(30_000),
                                1,
                                TimeUnit.MINUTES,
                                40)
                        .name("Fetch"),
                "Fetched");
    }

    public static void asyncSkewed(Parts p) {
        var located = AsyncDataStream.unorderedWait(
                        p.read("orders").keyBy(e -> e.usr).sum("amount").name("Spent"),
                        Remote.async(30_000),
                        1,
                        TimeUnit.MINUTES,
                        25)
                .name("Locate");
        Parts.write(located.rebalance().map(Remote.each(300)).name("Publish"), "Places");
    }
}
