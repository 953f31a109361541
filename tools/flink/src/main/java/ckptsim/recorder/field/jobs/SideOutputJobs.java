package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;
import ckptsim.recorder.shared.Event;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Jobs that send some records to a side output. */
public final class SideOutputJobs {
    static final OutputTag<Event> SIDE = new OutputTag<>("side") {};

    public static void deadLetters(Parts p) {
        var valid = p.read("orders").keyBy(e -> e.usr).process(divert(10, 120)).name("Validate");
        Parts.write(valid.keyBy(e -> e.item).sum("amount").name("Total"), "Totals");
        Parts.write(valid.getSideOutput(SIDE).rebalance().map(Remote.each(3000)).name("Quarantine"), "DeadLetters");
    }

    public static void union(Parts p) {
        var all = p.read("web").filter(e -> e.amount < 50).name("Small").union(p.read("shops"));
        var routed = all.keyBy(e -> e.usr).process(divert(4, 250)).name("Route");
        Parts.write(routed.rebalance().map(Remote.each(300)).name("Count"), "Counts");
        Parts.write(
                routed.getSideOutput(SIDE)
                        .keyBy(e -> e.usr)
                        .map(Remote.each(3500))
                        .name("Audit"),
                "Audits");
    }

    public static void sideBatches(Parts p) {
        var routed = p.read("orders").keyBy(e -> e.usr).process(divert(3, 150)).name("Route");
        Parts.write(
                AsyncDataStream.unorderedWait(routed.rebalance(), Remote.async(15_000), 1, TimeUnit.MINUTES, 60)
                        .name("Notify"),
                "Notified");
        Parts.write(
                routed.getSideOutput(SIDE)
                        .rebalance()
                        .map(new Remote.Batches(150, 3000))
                        .name("Archive"),
                "Archived");
    }

    public static void auditedSide(Parts p) {
        var routed = p.read("orders")
                .rebalance()
                .map(Remote.each(250))
                .name("Parse")
                .keyBy(e -> e.usr)
                .process(divert(4, 100))
                .name("Route");
        Parts.write(routed.keyBy(e -> e.item).sum("amount").name("Total"), "Totals");
        Parts.write(
                routed.getSideOutput(SIDE)
                        .keyBy(e -> e.item)
                        .map(Remote.each(5000))
                        .name("Audit")
                        .slotSharingGroup("audit"),
                "Audits");
    }

    public static void slowSideJoin(Parts p) {
        var routed = p.read("orders").keyBy(e -> e.usr).process(divert(5, 200)).name("Route");
        var repaired =
                routed.getSideOutput(SIDE).rebalance().map(Remote.each(4500)).name("Repair");
        Parts.write(routed.union(repaired).keyBy(e -> e.item).sum("amount").name("Total"), "Totals");
    }

    public static void refunds(Parts p) {
        var routed = p.read("orders")
                .rebalance()
                .process(new ProcessFunction<Event, Event>() {
                    @Override
                    public void processElement(Event e, Context context, Collector<Event> out) {
                        if (e.item % 6 == 0) {
                            context.output(SIDE, e);
                        } else {
                            out.collect(e);
                        }
                    }
                })
                .name("Route");
        Parts.write(routed.keyBy(e -> e.usr).map(Remote.each(1300)).name("Charge"), "Charges");
        Parts.write(
                        routed.getSideOutput(SIDE)
                                .map(new Remote.Commits(800_000))
                                .name("Refund")
                                .setParallelism(1),
                        "Refunds")
                .setParallelism(1);
    }

    /** Sends one record in `oneIn` to the side output. */
    static KeyedProcessFunction<Long, Event, Event> divert(int oneIn, double micros) {
        Remote remote = new Remote();
        return new KeyedProcessFunction<>() {
            @Override
            public void processElement(Event e, Context context, Collector<Event> out) {
                remote.call(micros);
                if (e.item % oneIn == 0) {
                    context.output(SIDE, e);
                } else {
                    out.collect(e);
                }
            }
        };
    }
}
