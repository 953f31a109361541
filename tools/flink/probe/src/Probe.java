import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.util.FileUtils;

/** Probe OUT AT_ONCE SCENARIO...: runs each variant on real Flink, on loopback, and saves its REST replies. */
public final class Probe {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Object STARTING = new Object();

    public static void main(String[] args) throws Exception {
        Path out = Files.createDirectories(Path.of(args[0]));
        ExecutorService pool = Executors.newFixedThreadPool(Integer.parseInt(args[1]));
        Map<String, Future<?>> runs = new HashMap<>();
        for (int i = 2; i < args.length; i++) {
            Scenario scenario = Scenario.read(new File(args[i]));
            for (String variant : scenario.variants().keySet()) {
                String run = scenario.name() + "." + variant;
                runs.put(run, pool.submit(() -> {
                    JSON.writeValue(out.resolve(run + ".json").toFile(), record(scenario, variant, run));
                    System.out.println("recorded " + run);
                    return null;
                }));
            }
        }
        int status = 0;
        for (var run : runs.entrySet()) {
            try {
                run.getValue().get();
            } catch (Exception e) {
                System.err.println("failed " + run.getKey());
                e.printStackTrace();
                status = 1;
            }
        }
        System.exit(status);
    }

    private static ObjectNode record(Scenario scenario, String variant, String run) throws Exception {
        Path checkpoints = Files.createTempDirectory("probe");
        Configuration config = configure(scenario, variant, checkpoints);
        int slots = scenario.vertices().stream().mapToInt(Scenario.Vertex::parallelism).max().orElseThrow();
        var layout = new MiniClusterConfiguration.Builder()
                .setConfiguration(config)
                .setCommonBindAddress("127.0.0.1")
                .setNumTaskManagers(scenario.taskManagers())
                .setNumSlotsPerTaskManager((slots + scenario.taskManagers() - 1) / scenario.taskManagers())
                .withRandomPorts();
        try (MiniCluster cluster = new MiniCluster(layout.build())) {
            JobGraph job = Job.build(scenario, config, run);
            synchronized (STARTING) { // one start at a time leaves CPU to the runs under way
                cluster.start();
                cluster.submitJob(job).get();
                scheduleSavepoints(scenario, cluster, job.getJobID(), storage(scenario, checkpoints.resolve("savepoints")));
                TimeUnit.SECONDS.sleep(1);
            }
            System.out.println("started " + run + " at " + cluster.getRestAddress().get());
            ObjectNode result = JSON.createObjectNode().put("scenario", scenario.name()).put("variant", variant);
            measureThroughput(scenario, run, result.putObject("throughput"));
            saveReplies(cluster.getRestAddress().get(), "/jobs/" + job.getJobID(), result.putObject("rest"));
            cluster.cancelJob(job.getJobID()).get();
            return result;
        } finally {
            FileUtils.deleteDirectoryQuietly(checkpoints.toFile());
        }
    }

    private static Configuration configure(Scenario scenario, String variant, Path checkpoints) {
        Map<String, String> options = new HashMap<>();
        for (String key : List.of("rest.address", "rest.bind-address", "jobmanager.rpc.address",
                "jobmanager.bind-host", "taskmanager.host", "taskmanager.bind-host")) {
            options.put(key, "127.0.0.1");
        }
        options.put("web.checkpoints.history", "1000");
        options.put("web.refresh-interval", "200");
        options.put("taskmanager.memory.network.min", "64mb");
        options.put("taskmanager.memory.network.max", "64mb");
        options.put("execution.checkpointing.dir", storage(scenario, checkpoints));
        options.putAll(scenario.config());
        options.putAll(scenario.variants().get(variant));
        return Configuration.fromMap(options);
    }

    private static String storage(Scenario scenario, Path folder) {
        return SlowStorage.uri(scenario.storageLatency(), scenario.storageBytesPerSecond(), folder.toString());
    }

    /** Asks for each savepoint at its time. Its outcome is read from the checkpoint history, like any other's. */
    private static void scheduleSavepoints(Scenario scenario, MiniCluster cluster, JobID job, String folder) {
        for (long at : scenario.savepoints()) {
            CompletableFuture.delayedExecutor(at, TimeUnit.NANOSECONDS)
                    .execute(() -> cluster.triggerSavepoint(job, folder, false, SavepointFormatType.CANONICAL));
        }
    }

    /** Waits out the run, and gives each vertex's records per second over its last three quarters. */
    private static void measureThroughput(Scenario scenario, String run, ObjectNode rates) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(scenario.duration() / 4);
        List<Long> before = new ArrayList<>();
        scenario.vertices().forEach(v -> before.add(Meter.of(run, v.name()).total()));
        long start = System.nanoTime();
        TimeUnit.NANOSECONDS.sleep(scenario.duration() * 3 / 4);
        double seconds = (System.nanoTime() - start) / 1e9;
        for (Scenario.Vertex v : scenario.vertices()) {
            rates.put(v.name(), Math.round((Meter.of(run, v.name()).total() - before.remove(0)) / seconds));
        }
    }

    private static void saveReplies(URI rest, String job, ObjectNode replies) throws Exception {
        save(rest, job, replies); // the first request only sets Flink to fetching its metrics
        TimeUnit.MILLISECONDS.sleep(500);
        for (String path : List.of("/config", "/jobs/overview", "/jobmanager/config", job + "/plan", job + "/config",
                job + "/checkpoints/config", job + "/exceptions")) {
            save(rest, path, replies);
        }
        JsonNode vertices = save(rest, job, replies).get("vertices");
        for (JsonNode checkpoint : save(rest, job + "/checkpoints", replies).get("history")) {
            String details = job + "/checkpoints/details/" + checkpoint.get("id");
            save(rest, details, replies);
            for (JsonNode vertex : vertices) {
                save(rest, details + "/subtasks/" + vertex.get("id").asText(), replies);
            }
        }
        for (JsonNode vertex : vertices) {
            save(rest, job + "/vertices/" + vertex.get("id").asText(), replies);
            try {
                save(rest, job + "/vertices/" + vertex.get("id").asText() + "/backpressure", replies);
            } catch (IOException e) { // Flink answers 500 here while a job restarts
                System.err.println("no backpressure figures: " + e.getMessage());
            }
        }
    }

    private static JsonNode save(URI rest, String path, ObjectNode replies) throws Exception {
        JsonNode reply = JSON.readTree(rest.resolve(path).toURL());
        replies.set(path, reply);
        return reply;
    }
}
