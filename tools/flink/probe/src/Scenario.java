import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import org.apache.flink.util.TimeUtils;

/** The part of the scenario format that the probe can run. Times are nanoseconds; state and window records are one subtask's. */
record Scenario(
        String name,
        long duration,
        int taskManagers,
        long storageLatency,
        long storageBytesPerSecond,
        long failAt,
        List<Long> savepoints,
        Map<String, String> config,
        Map<String, Map<String, String>> variants,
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

    static Scenario read(File file) throws IOException {
        JsonNode root = new ObjectMapper(new YAMLFactory()).readTree(file);
        Map<String, Map<String, String>> variants = new LinkedHashMap<>();
        root.path("variants").fields().forEachRemaining(v -> variants.put(v.getKey(), options(v.getValue())));
        if (variants.isEmpty()) {
            variants.put("default", Map.of());
        }
        List<Vertex> vertices = new ArrayList<>();
        root.get("vertices").forEach(v -> vertices.add(vertex(v)));
        List<Long> savepoints = new ArrayList<>();
        root.path("savepoints").forEach(s -> savepoints.add(nanos(s.get("at"))));
        JsonNode storage = root.path("cluster").path("storage");
        return new Scenario(
                root.get("name").asText(),
                nanos(root.get("duration")),
                root.path("cluster").path("taskmanagers").asInt(1),
                nanos(storage.path("latency")),
                MemorySize.parseBytes(storage.path("bandwidth").asText("0").replace("/s", "")),
                nanos(root.path("failures").path(0).path("at")),
                savepoints,
                options(root.path("config")),
                variants,
                vertices);
    }

    private static Vertex vertex(JsonNode v) {
        int parallelism = v.get("parallelism").asInt();
        long[] cost = new long[parallelism];
        for (int i = 0; i < parallelism; i++) {
            cost[i] = nanos(v.path("cost").isArray() ? v.get("cost").get(i) : v.path("cost"));
        }
        List<Input> inputs = new ArrayList<>();
        for (JsonNode in : v.path("inputs")) {
            DoubleStream.Builder weights = DoubleStream.builder();
            for (int i = 0; i < parallelism; i++) {
                weights.add(in.path("weights").path(i).asDouble(1));
            }
            JsonNode keys = in.path("keys");
            inputs.add(new Input(
                    in.get("from").asText(),
                    in.get("partition").asText(),
                    weights.build().toArray(),
                    keys.isMissingNode() ? null : new Keys(keys.get("count").asInt(), keys.path("zipf").asDouble(0))));
        }
        JsonNode window = v.path("window");
        return new Vertex(
                v.get("name").asText(),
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
                                nanos(window.get("every")),
                                window.get("records").asInt() / parallelism,
                                window.path("interruptible").asBoolean()),
                inputs);
    }

    private static List<Phase> phases(JsonNode rate) {
        if (!rate.isArray()) {
            return List.of(new Phase(0, rate.asDouble(Double.POSITIVE_INFINITY)));
        }
        List<Phase> phases = new ArrayList<>();
        rate.forEach(p -> phases.add(new Phase(nanos(p.get("at")), p.get("rate").asDouble())));
        return phases;
    }

    private static long nanos(JsonNode node) {
        return TimeUtils.parseDuration(node.asText("0").replace("us", "micro")).toNanos();
    }

    private static Map<String, String> options(JsonNode node) {
        Map<String, String> options = new LinkedHashMap<>();
        node.fields().forEachRemaining(o -> options.put(o.getKey(), o.getValue().asText()));
        return options;
    }
}
