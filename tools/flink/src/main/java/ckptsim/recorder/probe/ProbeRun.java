package ckptsim.recorder.probe;

import ckptsim.recorder.shared.Figures;
import ckptsim.recorder.shared.JobFile;
import ckptsim.recorder.shared.JobReader;
import ckptsim.recorder.shared.LocalCluster;
import ckptsim.recorder.shared.Replies;
import ckptsim.recorder.shared.Run;
import ckptsim.recorder.support.Json;
import ckptsim.recorder.support.Scratch;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;

/** Runs a scenario of ckptsim on real Flink, in a MiniCluster. */
public final class ProbeRun implements Run {
    /** Tells this run's meters and partitions from those of others in the JVM. */
    private final String id = UUID.randomUUID().toString();

    private final Scenario scenario;
    private final String variant;
    private final Scratch scratch;
    private final CpuClock cpu;
    private final String storage;
    private final Configuration config;

    /** The clock is null unless each checkpoint is to have its processor time. */
    public ProbeRun(JobFile job, String variant, Scratch scratch, CpuClock cpu) {
        if (!job.root().path("name").asText().equals(job.name())) {
            throw new IllegalArgumentException("'name' must be the file's name, " + job.name());
        }
        this.scenario = Scenario.of(job.root());
        this.variant = variant;
        this.scratch = scratch;
        this.cpu = cpu;
        storage = SlowStorage.uri(
                scenario.storageLatency(),
                scenario.storageBytesPerSecond(),
                scratch.folder().toString());
        Map<String, String> options = new HashMap<>(LocalCluster.NETWORK_MEMORY);
        options.put("execution.checkpointing.dir", storage);
        config = Configuration.fromMap(job.options(variant, options));
    }

    @Override
    public Duration length() {
        return Duration.ofNanos(scenario.duration());
    }

    @Override
    public JobGraph plan() {
        return Graph.build(scenario, config, id);
    }

    @Override
    public Result record(JobGraph graph) throws Exception {
        int slots = scenario.vertices().stream()
                .mapToInt(Scenario.Vertex::parallelism)
                .max()
                .orElseThrow();
        MiniCluster cluster = LocalCluster.of(config, scenario.taskManagers(), slots);
        try {
            JobReader reader = LocalCluster.start(cluster, graph, () -> scheduleSavepoints(cluster, graph));
            ObjectNode figures = Json.object().put("variant", variant).set("throughput", measureThroughput());
            Replies replies = reader.readOnce();
            cluster.cancelJob(graph.getJobID()).get();
            addRecovery(replies, figures.putArray("recoveries"));
            addCheckpoints(replies, figures.putArray("checkpoints"));
            // The storage's URI spells out its latency and bandwidth, which an import has to find for itself.
            String dump = replies.dump().toString().replace(storage, "file:///checkpoints");
            return new Result(figures, scratch.hideIn(Json.MAPPER.readTree(dump)), null);
        } finally {
            cluster.close();
        }
    }

    /** Asks for each savepoint at its time. Its outcome is read from the checkpoint history, like any other's. */
    private void scheduleSavepoints(MiniCluster cluster, JobGraph graph) {
        for (long at : scenario.savepoints()) {
            CompletableFuture.delayedExecutor(at, TimeUnit.NANOSECONDS)
                    .execute(() -> cluster.triggerSavepoint(
                            graph.getJobID(), storage + "/savepoints", false, SavepointFormatType.CANONICAL));
        }
    }

    /** Waits out the run, and gives each vertex's records a second over its last three quarters. */
    private ObjectNode measureThroughput() throws InterruptedException {
        List<String> names =
                scenario.vertices().stream().map(Scenario.Vertex::name).toList();
        TimeUnit.NANOSECONDS.sleep(scenario.duration() / 4);
        Map<String, Long> before = new HashMap<>();
        names.forEach(name -> before.put(name, Meter.of(id, name).total()));
        long start = System.nanoTime();
        TimeUnit.NANOSECONDS.sleep(scenario.duration() * 3 / 4);
        double seconds = (System.nanoTime() - start) / 1e9;
        ObjectNode rates = Json.object();
        names.forEach(name -> rates.put(name, Math.round((Meter.of(id, name).total() - before.get(name)) / seconds)));
        return rates;
    }

    /** Flink tells only of the latest recovery. Its replay is the longest time that a subtask was initializing. */
    private static void addRecovery(Replies replies, ArrayNode recoveries) {
        JsonNode restored = replies.checkpoints().at("/latest/restored");
        if (restored.isObject()) {
            long replay = replies.job()
                    .get("vertices")
                    .valueStream()
                    .map(vertex -> replies.rest()
                            .get(replies.jobPath() + "/vertices/"
                                    + vertex.get("id").asText()))
                    .flatMap(vertex -> vertex.get("subtasks").valueStream())
                    .mapToLong(subtask ->
                            subtask.at("/status-duration/INITIALIZING").asLong())
                    .max()
                    .orElseThrow();
            recoveries
                    .addObject()
                    .put("checkpoint", restored.get("id").asLong())
                    .put("replay_ms", replay);
        }
    }

    private void addCheckpoints(Replies replies, ArrayNode checkpoints) {
        for (JsonNode checkpoint : replies.history()) {
            ArrayNode subtasks = Figures.subtasks(replies, checkpoint);
            for (JsonNode subtask : subtasks) { // takes the scenario's name for a source, not Flink's
                ((ObjectNode) subtask)
                        .put("vertex", subtask.get("vertex").asText().replaceFirst("^Source: ", ""));
            }
            ObjectNode figures = Figures.checkpoint(checkpoint, replies.job()).set("subtasks", subtasks);
            if (cpu != null && checkpoint.get("status").asText().equals("COMPLETED")) {
                long trigger = checkpoint.get("trigger_timestamp").asLong();
                figures.put(
                        "cpu_ms",
                        cpu.usedBetween(
                                trigger, trigger + figures.get("duration_ms").asLong()));
            }
            checkpoints.add(figures);
        }
    }
}
