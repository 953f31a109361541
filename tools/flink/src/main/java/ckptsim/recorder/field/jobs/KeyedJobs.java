package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;
import ckptsim.recorder.shared.Event;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Plain pipelines, whose keyed steps handle one record at a time. */
public final class KeyedJobs {
    public static void slotGroups(Parts p) {
        var parsed = p.read("orders").keyBy(e -> e.item).map(Remote.each(200)).name("Parse");
        Parts.write(parsed.keyBy(e -> e.usr).map(Remote.each(900)).name("Score").slotSharingGroup("scoring"), "Scores");
    }

    public static void unevenPartitions(Parts p) {
        var decoded = p.read("orders").map(Remote.each(600)).name("Decode");
        Parts.write(decoded.keyBy(e -> e.usr).map(Remote.each(1900)).name("Score"), "Scores");
    }

    public static void sourceFilter(Parts p) {
        var large = p.read("orders").filter(e -> e.amount >= 95).name("Large");
        Parts.write(large.keyBy(e -> e.usr).map(Remote.each(4000)).name("Review"), "Reviews");
    }

    public static void cpuBound(Parts p) {
        Parts.write(p.read("orders").keyBy(e -> e.usr).map(Parts.digest(400)).name("Sign"), "Signed");
    }

    public static void profiles(Parts p) {
        Parts.write(p.read("orders").keyBy(e -> e.usr).process(new Remember()).name("Profile"), "Profiles");
    }

    public static void lineItems(Parts p) {
        var items = p.read("orders")
                .keyBy(e -> e.usr)
                .flatMap((Event e, Collector<Event> out) -> {
                    for (int i = 0; i < 4; i++) {
                        out.collect(e);
                    }
                })
                .returns(Event.class)
                .name("Split");
        Parts.write(items.map(Remote.each(450)).name("Stock").setParallelism(1), "Stocks")
                .setParallelism(1);
    }

    /** Keeps each user's latest event. */
    static final class Remember extends KeyedProcessFunction<Long, Event, Event> {
        private final Remote remote = new Remote();
        private transient ValueState<Event> latest;

        @Override
        public void open(OpenContext context) {
            latest = getRuntimeContext().getState(new ValueStateDescriptor<>("latest", Event.class));
        }

        @Override
        public void processElement(Event e, Context context, Collector<Event> out) throws Exception {
            remote.call(2000);
            latest.update(e);
            out.collect(e);
        }
    }
}
