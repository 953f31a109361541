package ckptsim.recorder.kafka;

import ckptsim.recorder.shared.Event;
import ckptsim.recorder.support.Pacer;
import java.io.File;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * Stands in for a service behind a cache: four calls in five are quick, and the fifth waits for an exponential time.
 * Five times a second it prints the age of the record in hand, and throws if the TaskManager's folder has a
 * file named "fail".
 */
public final class Service implements Serializable {
    private final Pacer pacer = new Pacer(2);
    private long nextReport;

    public void call(double micros, long eventMillis) {
        pacer.spend(draw(micros));
        long now = System.currentTimeMillis();
        if (now >= nextReport) {
            nextReport = now + 200;
            System.out.println("age " + now + " " + (now - eventMillis));
            if (new File("fail").delete()) {
                throw new IllegalStateException("The service closed the connection");
            }
        }
    }

    private static long draw(double micros) {
        var random = ThreadLocalRandom.current();
        return (long) (1000 * micros * (random.nextInt(5) > 0 ? 0.4 : 3.4 * random.nextExponential()));
    }

    /** One blocking call for each record. */
    public static MapFunction<Event, Event> each(double micros) {
        Service service = new Service();
        return e -> {
            service.call(micros, e.millis);
            return e;
        };
    }

    public static AsyncFunction<Event, Event> async(double micros) {
        return new AsyncFunction<Event, Event>() {
            @Override
            public void asyncInvoke(Event e, ResultFuture<Event> result) {
                CompletableFuture.delayedExecutor(draw(micros), TimeUnit.NANOSECONDS, Runnable::run)
                        .execute(() -> result.complete(List.of(e)));
            }
        };
    }

    /** SQL's LOOKUP(value, millis, micros). */
    public static final class Lookup extends ScalarFunction {
        private final Service service = new Service();

        public Long eval(Long value, Long eventMillis, Integer micros) {
            service.call(micros, eventMillis);
            return value;
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }
    }
}
