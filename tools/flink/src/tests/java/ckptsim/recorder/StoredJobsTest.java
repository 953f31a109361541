package ckptsim.recorder;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ckptsim.recorder.field.FieldRun;
import ckptsim.recorder.kafka.Broker;
import ckptsim.recorder.kafka.KafkaRun;
import ckptsim.recorder.probe.ProbeRun;
import ckptsim.recorder.shared.Figures;
import ckptsim.recorder.shared.JobFile;
import ckptsim.recorder.shared.Run;
import ckptsim.recorder.support.Scratch;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the recorder with the stored recordings. It starts no cluster. */
class StoredJobsTest {
    /** The jobs for this major version of Flink. */
    static List<Path> jobs() throws IOException {
        List<Path> jobs = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Stored.FOLDER)) {
            for (Path file :
                    files.filter(f -> f.toString().endsWith(".yaml")).sorted().toList()) {
                if (JobFile.read(file).flinkVersion().charAt(0)
                        == EnvironmentInformation.getVersion().charAt(0)) {
                    jobs.add(file);
                }
            }
        }
        return jobs;
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void buildsTheJobThatWasRecorded(Path file, @TempDir Path folder) throws Exception {
        JobFile job = JobFile.read(file);
        JsonNode recording = Stored.read(file.resolveSibling(job.name() + ".json.gz"));
        Scratch scratch = new Scratch(folder, false);
        if (job.kind() == JobFile.Kind.PROBE) {
            for (JsonNode run : recording.at("/0/runs")) {
                var graph = new ProbeRun(job, run.get("variant").asText(), scratch, null).plan();
                List<String> built = new ArrayList<>();
                graph.getVertices().forEach(v -> built.add(v.getName().replace("Source: ", "")));
                var recorded = run.get("throughput").propertyStream().map(vertex -> vertex.getKey());
                assertEquals(recorded.sorted().toList(), built.stream().sorted().toList());
            }
            return;
        }
        Duration readAt = Duration.ofSeconds(80);
        Run run = job.kind() == JobFile.Kind.FIELD
                ? new FieldRun(job, "aligned", scratch, readAt)
                : new KafkaRun(job, "aligned", scratch, readAt, new Broker(folder));
        // Flink makes a vertex's ID from the shape of the graph.
        var recorded = new TreeMap<String, String>();
        for (JsonNode v : Stored.replies(recording, "aligned").job().get("vertices")) {
            recorded.put(
                    v.get("id").asText(),
                    describe(v.get("name").asText(), v.get("parallelism").asInt()));
        }
        var built = new TreeMap<String, String>();
        for (JobVertex v : run.plan().getVertices()) {
            built.put(v.getID().toString(), describe(v.getName(), v.getParallelism()));
        }
        assertEquals(recorded, built);
    }

    /** SQL numbers its operators anew for each job in a JVM, and only Flink 2.3 gives a Kafka table its long name. */
    private static String describe(String name, int parallelism) {
        return name.replaceAll("\\[\\d+]|KafkaSource-default_catalog.default_database.", "") + " x" + parallelism;
    }

    @ParameterizedTest
    @ValueSource(strings = {"unseen/field/stock-join", "unseen/kafka/two-stages", "tuned/kafka/regions"})
    void condensesRepliesAsTheyWereRecorded(String job) throws IOException {
        JsonNode recording = Stored.recording(job);
        JsonNode recorded = recording.at("/runs/unaligned/0");
        ObjectNode figures = Figures.ofSampled(Stored.replies(recording, "unaligned"));
        assertEquals(
                recorded.get("duration_ms").toString(),
                figures.get("duration_ms").toString());
        assertEquals(
                recorded.get("throughput").toString(), figures.get("throughput").toString());
        if (recorded.has("subtask_throughput")) {
            assertEquals(
                    recorded.get("subtask_throughput").toString(),
                    figures.get("subtask_throughput").toString());
        }
        // The stored replies hold only the last checkpoints, and the stored figures lack some keys.
        JsonNode all = recorded.get("checkpoints");
        JsonNode last = figures.get("checkpoints");
        ObjectNode checkpoint = (ObjectNode) last.get(last.size() - 2);
        checkpoint.remove("type");
        checkpoint
                .get("subtasks")
                .forEach(s -> ((ObjectNode) s).remove(List.of("end_to_end_ms", "processed_bytes", "unaligned")));
        assertEquals(all.get(all.size() - 2).toString(), checkpoint.toString());
    }
}
