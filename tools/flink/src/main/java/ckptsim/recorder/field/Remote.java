package ckptsim.recorder.field;

import ckptsim.recorder.shared.Event;
import ckptsim.recorder.support.Pacer;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.table.functions.AsyncScalarFunction;
import org.apache.flink.table.functions.ScalarFunction;

/** Stands in for a database or a service: a call waits for a log-normal time. */
public final class Remote implements Serializable {
    private final Pacer pacer = new Pacer(2);

    public void call(double micros) {
        pacer.spend(draw(micros));
    }

    private static long draw(double micros) {
        return (long) (1000 * micros * Math.exp(ThreadLocalRandom.current().nextGaussian() * 0.5 - 0.125));
    }

    /** One blocking call for each record. */
    public static MapFunction<Event, Event> each(double micros) {
        Remote remote = new Remote();
        return e -> {
            remote.call(micros);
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

    /** Writes as a JDBC sink does: when its batch is full, and at each checkpoint. */
    public static final class Batches implements MapFunction<Event, Event>, CheckpointedFunction {
        private final Remote remote = new Remote();
        private final int size;
        private final double microsEach;
        private int held;

        public Batches(int size, double microsEach) {
            this.size = size;
            this.microsEach = microsEach;
        }

        @Override
        public Event map(Event e) {
            if (++held == size) {
                snapshotState(null);
            }
            return e;
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) {
            remote.call(held * microsEach);
            held = 0;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) {}
    }

    /** Commits as a table format's committer does: it blocks when it hears that a checkpoint is complete. */
    public static final class Commits implements MapFunction<Event, Event>, CheckpointListener {
        private final Remote remote = new Remote();
        private final double micros;

        public Commits(double micros) {
            this.micros = micros;
        }

        @Override
        public Event map(Event e) {
            return e;
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) {
            for (int step = 0; step < 16; step++) {
                remote.call(micros / 16);
            }
        }
    }

    /** SQL's LOOKUP(value, micros). */
    public static final class Lookup extends ScalarFunction {
        private final Remote remote = new Remote();

        public Long eval(Long value, Integer micros) {
            remote.call(micros);
            return value;
        }
    }

    /** SQL's ASYNC_LOOKUP(value, micros). */
    public static final class AsyncLookup extends AsyncScalarFunction {
        public void eval(CompletableFuture<Long> result, Long value, Integer micros) {
            result.completeOnTimeout(value, draw(micros), TimeUnit.NANOSECONDS);
        }
    }
}
