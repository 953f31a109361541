import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;

/** DataStream jobs that the import was not tuned on. */
public final class UnseenJobs {
    public static void scoreThenBatches(Parts p) {
        var scored = p.read("orders").keyBy(e -> e.usr).map(Remote.each(500)).name("Score");
        Parts.write(scored.keyBy(e -> e.item).map(new Remote.Batches(500, 1100)).name("Warehouse"), "Facts");
    }

    public static void asyncSkewed(Parts p) {
        var located = AsyncDataStream.unorderedWait(p.read("orders").keyBy(e -> e.usr).sum("amount").name("Spent"), Remote.async(30_000), 1, TimeUnit.MINUTES, 25).name("Locate");
        Parts.write(located.rebalance().map(Remote.each(300)).name("Publish"), "Places");
    }

    public static void clockTotals(Parts p) {
        var sums = p.read("orders").keyBy(e -> e.item).window(TumblingProcessingTimeWindows.of(Duration.ofSeconds(8))).sum("amount").name("Sum");
        Parts.write(sums.keyBy(e -> e.usr).map(Remote.each(1500)).name("Report"), "Reports");
    }

    public static void stockJoin(Parts p) {
        var joined = Jobs.join(p.read("views"), 700, p.read("stock"), 1500);
        Parts.write(joined.filter(e -> e.amount < 40).name("Cheap").rebalance().map(Remote.each(400)).name("Offer"), "Offers");
    }

    public static void refunds(Parts p) {
        var routed = p.read("orders").rebalance().process(new org.apache.flink.streaming.api.functions.ProcessFunction<Event, Event>() {
            @Override
            public void processElement(Event e, Context context, org.apache.flink.util.Collector<Event> out) {
                if (e.item % 6 == 0) {
                    context.output(Jobs.SIDE, e);
                } else {
                    out.collect(e);
                }
            }
        }).name("Route");
        Parts.write(routed.keyBy(e -> e.usr).map(Remote.each(1300)).name("Charge"), "Charges");
        Parts.write(routed.getSideOutput(Jobs.SIDE).map(new Remote.Commits(800_000)).name("Refund").setParallelism(1), "Refunds").setParallelism(1);
    }
}
