package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;
import ckptsim.recorder.shared.Event;
import ckptsim.recorder.shared.TopicShape;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;

/** Jobs whose source holds the checkpoint lock. They need Flink 2. */
@SuppressWarnings("deprecation") // the older kind of source is what these jobs are for
public final class LegacySourceJobs {
    public static void legacy(Parts p) {
        var polled = p.env().addSource(new Polled(p.topics().get("orders"))).name("Queue");
        Parts.write(
                polled.rebalance()
                        .map(Remote.each(2500))
                        .name("Check")
                        .filter(e -> e.amount < 30)
                        .keyBy(e -> e.item)
                        .sum("amount")
                        .name("Total"),
                "Totals");
    }

    public static void legacySides(Parts p) {
        var routed = p.env()
                .addSource(new Polled(p.topics().get("orders")))
                .name("Queue")
                .keyBy(e -> e.usr)
                .process(SideOutputJobs.divert(5, 200))
                .name("Route");
        Parts.write(routed, "Accepted");
        Parts.write(
                routed.getSideOutput(SideOutputJobs.SIDE)
                        .rebalance()
                        .map(Remote.each(4000))
                        .name("Review")
                        .slotSharingGroup("review"),
                "Reviews");
    }

    public static void legacyBatches(Parts p) {
        var polled = p.env().addSource(new Polled(p.topics().get("orders"))).name("Queue");
        Parts.write(polled.keyBy(e -> e.usr).map(new Remote.Batches(300, 1000)).name("Jdbc"), "Table");
    }

    /** A source of the older kind, which always has a record to emit. */
    static final class Polled extends RichParallelSourceFunction<Event> {
        private final TopicShape shape;
        private volatile boolean running = true;

        Polled(TopicShape shape) {
            this.shape = shape;
        }

        @Override
        public void run(SourceContext<Event> context) {
            for (long id = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(); running; id += 16) {
                Event e = Event.of(id, System.currentTimeMillis(), shape);
                synchronized (context.getCheckpointLock()) {
                    context.collect(e);
                }
            }
        }

        @Override
        public void cancel() {
            running = false;
        }
    }
}
