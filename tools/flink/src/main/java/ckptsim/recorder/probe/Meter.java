package ckptsim.recorder.probe;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts a vertex's records. The cluster runs in this JVM, so a static table reaches every subtask. */
final class Meter {
    private static final Map<String, Meter> METERS = new ConcurrentHashMap<>();
    private final LongAdder records = new LongAdder();

    static Meter of(String run, String vertex) {
        return METERS.computeIfAbsent(run + "/" + vertex, name -> new Meter());
    }

    void count() {
        records.increment();
    }

    long total() {
        return records.sum();
    }
}
