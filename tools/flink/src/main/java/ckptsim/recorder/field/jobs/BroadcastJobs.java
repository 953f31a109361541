package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;
import ckptsim.recorder.shared.Event;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.functions.co.BroadcastProcessFunction;
import org.apache.flink.streaming.api.functions.co.KeyedBroadcastProcessFunction;
import org.apache.flink.util.Collector;

/** Jobs that broadcast a stream of rules. */
public final class BroadcastJobs {
    public static void rules(Parts p) {
        var rules =
                p.read("rules").setParallelism(1).broadcast(new MapStateDescriptor<>("rules", Long.class, Long.class));
        Remote remote = new Remote();
        var alerts = p.read("orders")
                .keyBy(e -> e.usr)
                .connect(rules)
                .process(new KeyedBroadcastProcessFunction<Long, Event, Event, Event>() {
                    @Override
                    public void processElement(Event e, ReadOnlyContext context, Collector<Event> out) {
                        remote.call(300);
                        out.collect(e);
                    }

                    @Override
                    public void processBroadcastElement(Event rule, Context context, Collector<Event> out) {}
                });
        Parts.write(
                alerts.name("Evaluate")
                        .keyBy(e -> e.item)
                        .map(Remote.each(1000))
                        .name("Notify"),
                "Alerts");
    }

    public static void rulesAsync(Parts p) {
        var rules =
                p.read("rules").setParallelism(1).broadcast(new MapStateDescriptor<>("rules", Long.class, Long.class));
        var matches = p.read("orders")
                .rebalance()
                .connect(rules)
                .process(new BroadcastProcessFunction<Event, Event, Event>() {
                    @Override
                    public void processElement(Event e, ReadOnlyContext context, Collector<Event> out) {
                        if (e.amount < 40) {
                            out.collect(e);
                        }
                    }

                    @Override
                    public void processBroadcastElement(Event rule, Context context, Collector<Event> out) {}
                })
                .name("Match");
        Parts.write(
                AsyncDataStream.unorderedWait(matches.rebalance(), Remote.async(40_000), 1, TimeUnit.MINUTES, 25)
                        .name("Alert"),
                "Alerts");
    }
}
