import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.functions.co.BroadcastProcessFunction;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;

/** The DataStream jobs of the held-out batches from the fifth on. */
public final class LaterJobs {
    public static void rulesAsync(Parts p) {
        var rules = p.read("rules").setParallelism(1).broadcast(new MapStateDescriptor<>("rules", Long.class, Long.class));
        var matches = p.read("orders").rebalance().connect(rules).process(new BroadcastProcessFunction<Event, Event, Event>() {
            @Override
            public void processElement(Event e, ReadOnlyContext context, Collector<Event> out) {
                if (e.amount < 40) {
                    out.collect(e);
                }
            }

            @Override
            public void processBroadcastElement(Event rule, Context context, Collector<Event> out) {}
        }).name("Match");
        Parts.write(AsyncDataStream.unorderedWait(matches.rebalance(), Remote.async(40_000), 1, TimeUnit.MINUTES, 25).name("Alert"), "Alerts");
    }

    public static void twoStores(Parts p) {
        var parsed = p.read("orders").map(Remote.each(100)).name("Parse");
        Parts.write(parsed.keyBy(e -> e.usr).map(new Remote.Batches(400, 500)).name("Jdbc"), "Table");
        Parts.write(parsed.keyBy(e -> e.item).map(Remote.each(1300)).name("Index"), "Search");
    }

    public static void lineItems(Parts p) {
        var items = p.read("orders").keyBy(e -> e.usr).flatMap((Event e, Collector<Event> out) -> {
            for (int i = 0; i < 4; i++) {
                out.collect(e);
            }
        }).returns(Event.class).name("Split");
        Parts.write(items.map(Remote.each(450)).name("Stock").setParallelism(1), "Stocks").setParallelism(1);
    }

    public static void filterAsync(Parts p) {
        var kept = p.read("orders").filter(e -> e.amount >= 75).name("Large");
        var checked = AsyncDataStream.orderedWait(kept, Remote.async(8000), 1, TimeUnit.MINUTES, 20).name("Check");
        Parts.write(checked.keyBy(e -> e.usr).map(Remote.each(1500)).name("Book"), "Booked");
    }

    public static void hotJoin(Parts p) {
        Parts.write(Jobs.join(p.read("clicks"), 400, p.read("profiles"), 1200), "Joined");
    }

    public static void windowCommit(Parts p) {
        var sums = p.read("orders").keyBy(e -> e.item).window(TumblingEventTimeWindows.of(Duration.ofSeconds(2))).sum("amount").name("Sum");
        Parts.write(sums.map(new Remote.Commits(3_300_000)).name("Publish").setParallelism(1), "Sums").setParallelism(1);
    }

    public static void unevenBatches(Parts p) {
        var decoded = p.read("orders").map(Remote.each(500)).name("Decode");
        Parts.write(decoded.rebalance().map(new Remote.Batches(700, 900)).name("Jdbc"), "Table");
    }

    public static void twoAsync(Parts p) {
        var located = AsyncDataStream.unorderedWait(p.read("orders").rebalance(), Remote.async(10_000), 1, TimeUnit.MINUTES, 100).name("Locate");
        Parts.write(AsyncDataStream.orderedWait(located.rebalance(), Remote.async(60_000), 1, TimeUnit.MINUTES, 80).name("Rate"), "Rated");
    }

    public static void streamIntervalJoin(Parts p) {
        var pairs = p.read("orders").keyBy(e -> e.usr).intervalJoin(p.read("payments").keyBy(e -> e.usr))
                .between(Duration.ofSeconds(-5), Duration.ofSeconds(5)).process(new ProcessJoinFunction<Event, Event, Event>() {
                    @Override
                    public void processElement(Event order, Event payment, Context context, Collector<Event> out) {
                        out.collect(order);
                    }
                }).name("Pair");
        Parts.write(pairs.rebalance().map(Remote.each(3200)).name("Settle"), "Settled");
    }

    public static void slidingBacklog(Parts p) {
        var sums = p.read("orders").keyBy(e -> e.item).window(SlidingEventTimeWindows.of(Duration.ofSeconds(6), Duration.ofSeconds(2))).sum("amount").name("Trend");
        Parts.write(sums.keyBy(e -> e.usr).map(Remote.each(1500)).name("Publish"), "Trends");
    }

    public static void legacyBatches(Parts p) {
        var polled = p.env().addSource(new MoreJobs.Polled(p.topics().get("orders"))).name("Queue");
        Parts.write(polled.keyBy(e -> e.usr).map(new Remote.Batches(300, 1000)).name("Jdbc"), "Table");
    }

    public static void writerAndCommit(Parts p) {
        var written = p.read("orders").keyBy(e -> e.usr).map(Remote.each(1400)).name("Lookup").filter(e -> e.id % 500 == 0);
        Parts.write(written.map(new Remote.Commits(1_500_000)).name("Commit").setParallelism(1), "Table").setParallelism(1);
    }

    public static void chainedCommit(Parts p) {
        var kept = p.read("orders").filter(e -> e.amount < 50).name("Small").map(Remote.each(700)).name("Lookup");
        Parts.write(kept.map(new Remote.Commits(2_000_000)).name("Commit"), "Table");
    }

    public static void auditedSide(Parts p) {
        var routed = p.read("orders").rebalance().map(Remote.each(250)).name("Parse").keyBy(e -> e.usr).process(Jobs.divert(4, 100)).name("Route");
        Parts.write(routed.keyBy(e -> e.item).sum("amount").name("Total"), "Totals");
        Parts.write(routed.getSideOutput(Jobs.SIDE).keyBy(e -> e.item).map(Remote.each(5000)).name("Audit").slotSharingGroup("audit"), "Audits");
    }

    public static void windowAsync(Parts p) {
        var sums = p.read("orders").keyBy(e -> e.item).window(TumblingEventTimeWindows.of(Duration.ofSeconds(8))).sum("amount").name("Sum");
        Parts.write(AsyncDataStream.unorderedWait(sums.rebalance(), Remote.async(50_000), 1, TimeUnit.MINUTES, 20).name("Store"), "Stored");
    }

    public static void keyedAsync(Parts p) {
        Parts.write(AsyncDataStream.orderedWait(p.read("orders").keyBy(e -> e.usr).map(e -> e).name("Parse"), Remote.async(30_000), 1, TimeUnit.MINUTES, 40).name("Fetch"), "Fetched");
    }

    public static void batchesThenCommit(Parts p) {
        var written = p.read("orders").rebalance().map(new Remote.Batches(500, 1200)).name("Files").filter(e -> e.id % 1000 == 0);
        Parts.write(written.map(new Remote.Commits(1_000_000)).name("Catalog").setParallelism(1), "Table").setParallelism(1);
    }

    public static void flushOnly(Parts p) {
        Parts.write(p.read("orders").keyBy(e -> e.item).map(new Remote.Batches(1_000_000, 600)).name("Load"), "Warehouse");
    }

    public static void rareAndDear(Parts p) {
        Parts.write(Jobs.join(p.read("clicks"), 250, p.read("profiles"), 2500).rebalance().map(Remote.each(1000)).name("Store"), "Stored");
    }

    public static void windowFiles(Parts p) {
        var sink = FileSink.forRowFormat(new Path(p.env().getConfiguration().toMap().get("field.scratch")), new SimpleStringEncoder<String>());
        var sums = p.read("orders").keyBy(e -> e.item).window(TumblingEventTimeWindows.of(Duration.ofSeconds(3))).sum("amount").name("Sum");
        sums.map(Remote.each(1000)).name("Lookup").map(e -> e.item + "," + e.amount).name("Format").sinkTo(sink.build()).name("Files");
    }

    public static void slowSideJoin(Parts p) {
        var routed = p.read("orders").keyBy(e -> e.usr).process(Jobs.divert(5, 200)).name("Route");
        var repaired = routed.getSideOutput(Jobs.SIDE).rebalance().map(Remote.each(4500)).name("Repair");
        Parts.write(routed.union(repaired).keyBy(e -> e.item).sum("amount").name("Total"), "Totals");
    }
}
