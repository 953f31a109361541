package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;
import ckptsim.recorder.shared.Event;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.CoMapFunction;
import org.apache.flink.streaming.api.functions.co.ProcessJoinFunction;
import org.apache.flink.util.Collector;

/** Jobs that join two keyed streams. */
public final class JoinJobs {
    public static void twoCosts(Parts p) {
        Parts.write(join(p.read("clicks"), 200, p.read("profiles"), 5000), "Joined");
    }

    public static void joinThenAsync(Parts p) {
        var joined = join(p.read("clicks"), 300, p.read("profiles"), 3000);
        Parts.write(
                AsyncDataStream.orderedWait(joined.rebalance(), Remote.async(25_000), 1, TimeUnit.MINUTES, 40)
                        .name("Score"),
                "Scores");
    }

    public static void hotJoin(Parts p) {
        Parts.write(join(p.read("clicks"), 400, p.read("profiles"), 1200), "Joined");
    }

    public static void streamIntervalJoin(Parts p) {
        var pairs = p.read("orders")
                .keyBy(e -> e.usr)
                .intervalJoin(p.read("payments").keyBy(e -> e.usr))
                .between(Duration.ofSeconds(-5), Duration.ofSeconds(5))
                .process(new ProcessJoinFunction<Event, Event, Event>() {
                    @Override
                    public void processElement(Event order, Event payment, Context context, Collector<Event> out) {
                        out.collect(order);
                    }
                })
                .name("Pair");
        Parts.write(pairs.rebalance().map(Remote.each(3200)).name("Settle"), "Settled");
    }

    public static void rareAndDear(Parts p) {
        Parts.write(
                join(p.read("clicks"), 250, p.read("profiles"), 2500)
                        .rebalance()
                        .map(Remote.each(1000))
                        .name("Store"),
                "Stored");
    }

    public static void stockJoin(Parts p) {
        var joined = join(p.read("views"), 700, p.read("stock"), 1500);
        Parts.write(
                joined.filter(e -> e.amount < 40)
                        .name("Cheap")
                        .rebalance()
                        .map(Remote.each(400))
                        .name("Offer"),
                "Offers");
    }

    static DataStream<Event> join(
            DataStream<Event> left, double leftMicros, DataStream<Event> right, double rightMicros) {
        Remote remote = new Remote();
        return left.connect(right)
                .keyBy(e -> e.usr, e -> e.usr)
                .map(new CoMapFunction<Event, Event, Event>() {
                    @Override
                    public Event map1(Event e) {
                        remote.call(leftMicros);
                        return e;
                    }

                    @Override
                    public Event map2(Event e) {
                        remote.call(rightMicros);
                        return e;
                    }
                })
                .name("Join");
    }
}
