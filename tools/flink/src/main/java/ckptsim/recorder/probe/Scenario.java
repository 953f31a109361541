package ckptsim.recorder.probe;

import ckptsim.recorder.support.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.util.TimeUtils;

/**
 * The part of the scenario format that the probe can run. Times are nanoseconds. State and window records are one
 * subtask's.
 */
record Scenario(
        long duration,
        int taskManagers,
        long storageLatency,
        long storageBytesPerSecond,
        long failAt,
        List<Long> savepoints,
        List<Vertex> vertices) {

    /** Keys, when not null, take the place of the weights. */
    record Input(String from, String partition, double[] weights, Keys keys) implements Serializable {}

    record Keys(int count, double zipf) implements Serializable {}

    /** From its start until the next phase, records arrive at this rate a second. */
    record Phase(long at, double rate) implements Serializable {}

    record Window(long every, int records, boolean interruptible) implements Serializable {}

    record Vertex(
            String name,
            int parallelism,
            List<Phase> phases,
            long backlog,
            int recordSize,
            long[] cost,
            double selectivity,
            int state,
            long sync,
            Window window,
            List<Input> inputs)
            implements Serializable {}

    /** Refuses a field that the probe cannot run, since the recording would be of another job than the simulation. */
    static Scenario of(JsonNode root) {
        Json.allowOnly(
                root,
                "name description flink-version duration warmup config variants savepoints failures cluster vertices");
        List<Vertex> vertices = new ArrayList<>();
        root.required("vertices").forEach(v -> vertices.add(vertex(v)));
        List<Long> savepoints = new ArrayList<>();
        root.path("savepoints").forEach(s -> savepoints.add(nanos(s.required("at"))));
        JsonNode storage = root.path("cluster").path("storage");
        Json.allowOnly(root.path("cluster"), "taskmanagers storage");
        Json.allowOnly(storage, "latency bandwidth");
        if (root.path("failures").size() > 1) {
            throw new IllegalArgumentException("the probe can fail only once");
        }
        Json.allowOnly(root.path("failures").path(0), "at");
        return new Scenario(
                nanos(root.required("duration")),
                root.path("cluster").path("taskmanagers").asInt(1),
                nanos(storage.path("latency")),
                MemorySize.parseBytes(storage.path("bandwidth").asText("0").replace("/s", "")),
                nanos(root.path("failures").path(0).path("at")),
                savepoints,
                vertices);
    }

    private static Vertex vertex(JsonNode v) {
        Json.allowOnly(
                v,
                "name parallelism record-size "
                        + (v.has("inputs") ? "inputs cost selectivity state sync window" : "rate backlog"));
        Json.allowOnly(v.path("window"), "every records interruptible");
        int parallelism = v.required("parallelism").asInt();
        long[] cost = new long[parallelism];
        for (int i = 0; i < parallelism; i++) {
            cost[i] = nanos(v.path("cost").isArray() ? v.required("cost").required(i) : v.path("cost"));
        }
        List<Input> inputs = new ArrayList<>();
        for (JsonNode in : v.path("inputs")) {
            Json.allowOnly(in, "from partition weights keys");
            DoubleStream.Builder weights = DoubleStream.builder();
            for (int i = 0; i < parallelism; i++) {
                weights.add(in.path("weights").path(i).asDouble(1));
            }
            JsonNode keys = in.path("keys");
            inputs.add(new Input(
                    in.required("from").asText(),
                    in.required("partition").asText(),
                    weights.build().toArray(),
                    keys.isMissingNode()
                            ? null
                            : new Keys(
                                    keys.required("count").asInt(),
                                    keys.path("zipf").asDouble(0))));
        }
        JsonNode window = v.path("window");
        return new Vertex(
                v.required("name").asText(),
                parallelism,
                phases(v.path("rate")),
                v.path("backlog").asLong(0),
                (int) MemorySize.parseBytes(v.path("record-size").asText("100")),
                cost,
                v.path("selectivity").asDouble(window.isMissingNode() ? 1 : 0),
                (int) (MemorySize.parseBytes(v.path("state").asText("0")) / parallelism),
                nanos(v.path("sync")),
                window.isMissingNode()
                        ? null
                        : new Window(
                                nanos(window.required("every")),
                                window.required("records").asInt() / parallelism,
                                window.path("interruptible").asBoolean()),
                inputs);
    }

    private static List<Phase> phases(JsonNode rate) {
        if (!rate.isArray()) {
            return List.of(new Phase(0, rate.asDouble(Double.POSITIVE_INFINITY)));
        }
        List<Phase> phases = new ArrayList<>();
        rate.forEach(p ->
                phases.add(new Phase(nanos(p.required("at")), p.required("rate").asDouble())));
        return phases;
    }

    private static long nanos(JsonNode node) {
        return TimeUtils.parseDuration(node.asText("0").replace("us", "micro")).toNanos();
    }
}
