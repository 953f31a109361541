import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.sink.compactor.ConcatFileCompactor;
import org.apache.flink.connector.file.sink.compactor.FileCompactStrategy;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.util.Collector;

/** Further DataStream jobs for the field recorder, which the YAML files here name. */
public final class MoreJobs {
    public static void orderedAsync(Parts p) {
        var parsed = p.read("orders").keyBy(e -> e.usr).map(Remote.each(150)).name("Parse");
        var priced = AsyncDataStream.orderedWait(parsed.rebalance(), Remote.async(20_000), 1, TimeUnit.MINUTES, 30).name("Price");
        Parts.write(priced, "Priced");
    }

    public static void sliding(Parts p) {
        var sums = p.read("orders").keyBy(e -> e.item).window(SlidingEventTimeWindows.of(Duration.ofSeconds(15), Duration.ofSeconds(5))).sum("amount").name("Trend");
        Parts.write(sums.rebalance().map(Remote.each(1200)).name("Publish"), "Trends");
    }

    public static void committingSink(Parts p) {
        p.read("orders").keyBy(e -> e.usr).map(Remote.each(700)).name("Enrich").sinkTo(new Transactions()).name("Ledger");
    }

    public static void compaction(Parts p) {
        var sink = FileSink.forRowFormat(new Path(p.env().getConfiguration().toMap().get("field.scratch")), new SimpleStringEncoder<String>())
                .withRollingPolicy(OnCheckpointRollingPolicy.build())
                .enableCompact(FileCompactStrategy.Builder.newBuilder().enableCompactionOnCheckpoint(2).build(), new ConcatFileCompactor());
        p.read("orders").rebalance().map(Remote.each(1100)).name("Mask").map(e -> e.id + "," + e.usr).name("Format").sinkTo(sink.build()).name("Lake").uid("lake");
    }

    public static void legacy(Parts p) {
        var polled = p.env().addSource(new Polled(p.topics().get("orders"))).name("Queue");
        Parts.write(polled.rebalance().map(Remote.each(2500)).name("Check").filter(e -> e.amount < 30).keyBy(e -> e.item).sum("amount").name("Total"), "Totals");
    }

    public static void profiles(Parts p) {
        Parts.write(p.read("orders").keyBy(e -> e.usr).process(new Remember()).name("Profile"), "Profiles");
    }

    public static void bulkWriter(Parts p) {
        p.read("orders").rebalance().sinkTo(new Bulks()).name("Index");
    }

    public static void asyncThenSlow(Parts p) {
        var located = AsyncDataStream.orderedWait(p.read("orders"), Remote.async(10_000), 1, TimeUnit.MINUTES, 200).name("Locate");
        Parts.write(located.keyBy(e -> e.item).map(Remote.each(1400)).name("Store"), "Stored");
    }

    public static void union(Parts p) {
        var all = p.read("web").filter(e -> e.amount < 50).name("Small").union(p.read("shops"));
        var routed = all.keyBy(e -> e.usr).process(Jobs.divert(4, 250)).name("Route");
        Parts.write(routed.rebalance().map(Remote.each(300)).name("Count"), "Counts");
        Parts.write(routed.getSideOutput(Jobs.SIDE).keyBy(e -> e.usr).map(Remote.each(3500)).name("Audit"), "Audits");
    }

    public static void clockWindow(Parts p) {
        var sums = p.read("orders").keyBy(e -> e.item).window(TumblingProcessingTimeWindows.of(Duration.ofSeconds(7))).sum("amount").name("Sum");
        Parts.write(sums.rebalance().map(new Remote.Batches(300, 1100)).name("Upsert"), "Sums");
    }

    public static void busyCommit(Parts p) {
        var files = p.read("orders").keyBy(e -> e.usr).map(Remote.each(900)).name("Encode").filter(e -> e.id % 1000 == 0);
        Parts.write(files.map(new Remote.Commits(2_000_000)).name("Catalog").setParallelism(1), "Table").setParallelism(1);
    }

    public static void windowBatches(Parts p) {
        var sums = p.read("orders").keyBy(e -> e.item).window(TumblingEventTimeWindows.of(Duration.ofSeconds(8))).sum("amount").name("Sum");
        Parts.write(sums.map(new Remote.Batches(1000, 1300)).name("Upsert"), "Sums");
    }

    public static void asyncBatches(Parts p) {
        var rated = AsyncDataStream.unorderedWait(p.read("orders").keyBy(e -> e.usr), Remote.async(30_000), 1, TimeUnit.MINUTES, 20).name("Rate");
        Parts.write(rated.rebalance().map(new Remote.Batches(100_000, 300)).name("Load"), "Rated");
    }

    public static void flushAndCommit(Parts p) {
        var staged = p.read("orders").keyBy(e -> e.usr).map(new Remote.Batches(200, 900)).name("Stage");
        Parts.write(staged.map(new Remote.Commits(900_000)).name("Publish"), "Table");
    }

    public static void legacySides(Parts p) {
        var routed = p.env().addSource(new Polled(p.topics().get("orders"))).name("Queue").keyBy(e -> e.usr).process(Jobs.divert(5, 200)).name("Route");
        Parts.write(routed, "Accepted");
        Parts.write(routed.getSideOutput(Jobs.SIDE).rebalance().map(Remote.each(4000)).name("Review").slotSharingGroup("review"), "Reviews");
    }

    public static void sideBatches(Parts p) {
        var routed = p.read("orders").keyBy(e -> e.usr).process(Jobs.divert(3, 150)).name("Route");
        Parts.write(AsyncDataStream.unorderedWait(routed.rebalance(), Remote.async(15_000), 1, TimeUnit.MINUTES, 60).name("Notify"), "Notified");
        Parts.write(routed.getSideOutput(Jobs.SIDE).rebalance().map(new Remote.Batches(150, 3000)).name("Archive"), "Archived");
    }

    public static void laggingPartition(Parts p) {
        var sums = p.read("orders").map(Remote.each(550)).name("Decode").keyBy(e -> e.item)
                .window(TumblingEventTimeWindows.of(Duration.ofSeconds(4))).sum("amount").name("Sum");
        Parts.write(sums.map(Remote.each(1800)).name("Upsert"), "Sums");
    }

    public static void joinThenAsync(Parts p) {
        var joined = Jobs.join(p.read("clicks"), 300, p.read("profiles"), 3000);
        Parts.write(AsyncDataStream.orderedWait(joined.rebalance(), Remote.async(25_000), 1, TimeUnit.MINUTES, 40).name("Score"), "Scores");
    }

    /** A sink that sends 600 records at a time, and the rest when it is flushed. */
    static final class Bulks implements Sink<Event> {
        @Override
        public SinkWriter<Event> createWriter(WriterInitContext context) {
            Remote remote = new Remote();
            return new SinkWriter<>() {
                private int held;

                @Override
                public void write(Event e, Context context) {
                    if (++held == 600) {
                        flush(false);
                    }
                }

                @Override
                public void flush(boolean endOfInput) {
                    remote.call(held * 1000.0);
                    held = 0;
                }

                @Override
                public void close() {}
            };
        }
    }

    /** A source of the older kind, which always has a record to emit. */
    static final class Polled extends RichParallelSourceFunction<Event> {
        private final Log.Shape shape;
        private volatile boolean running = true;

        Polled(Log.Shape shape) {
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

    /** A two-phase sink whose commit takes 1.2 s. */
    static final class Transactions implements Sink<Event>, SupportsCommitter<String> {
        @Override
        public CommittingSinkWriter<Event, String> createWriter(WriterInitContext context) {
            return new CommittingSinkWriter<>() {
                @Override
                public void write(Event e, Context context) {}

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public Collection<String> prepareCommit() {
                    return List.of("transaction");
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public Committer<String> createCommitter(CommitterInitContext context) {
            Remote remote = new Remote();
            return new Committer<>() {
                @Override
                public void commit(Collection<CommitRequest<String>> requests) {
                    for (int step = 0; step < 12; step++) {
                        remote.call(100_000);
                    }
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public SimpleVersionedSerializer<String> getCommittableSerializer() {
            return new SimpleVersionedSerializer<>() {
                @Override
                public int getVersion() {
                    return 1;
                }

                @Override
                public byte[] serialize(String name) {
                    return name.getBytes();
                }

                @Override
                public String deserialize(int version, byte[] bytes) {
                    return new String(bytes);
                }
            };
        }
    }
}
