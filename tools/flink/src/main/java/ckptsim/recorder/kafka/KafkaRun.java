package ckptsim.recorder.kafka;

import ckptsim.recorder.shared.Figures;
import ckptsim.recorder.shared.JobCode;
import ckptsim.recorder.shared.JobFile;
import ckptsim.recorder.shared.JobReader;
import ckptsim.recorder.shared.Replies;
import ckptsim.recorder.shared.Run;
import ckptsim.recorder.support.Json;
import ckptsim.recorder.support.Scratch;
import ckptsim.recorder.support.Wait;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs a job on a cluster of separate processes, with a real Kafka broker, and makes it fail if its file says so. */
public final class KafkaRun implements Run {
    private final JobFile job;
    private final String variant;
    private final Scratch scratch;
    private final Duration readAt;
    private final Broker broker;
    private final Cluster cluster;
    private final Map<String, String> options;
    private final Failure failure;
    private final List<Topic> topics = new ArrayList<>();
    private Kafka kafka;

    public KafkaRun(JobFile job, String variant, Scratch scratch, Duration readAt, Broker broker) {
        JsonNode root = job.root();
        Json.allowOnly(
                root,
                "description flink-version config variants topics sql java taskmanagers alone"
                        + " warm-up-seconds seconds failure");
        if ((root.has("failure") || root.has("seconds")) && root.path("seconds").asLong() <= readAt.toSeconds()) {
            throw new IllegalArgumentException(
                    "'seconds' must be over " + readAt.toSeconds() + ", when the job is read");
        }
        this.job = job;
        this.variant = variant;
        this.scratch = scratch;
        this.readAt = readAt;
        this.broker = broker;
        failure = root.has("failure") ? new Failure(root.get("failure")) : null;
        cluster = new Cluster(scratch.folder());
        options = job.options(variant, cluster.defaults());
        int parallelism = Integer.parseInt(options.getOrDefault("parallelism.default", "1"));
        options.put("taskmanager.numberOfTaskSlots", String.valueOf((parallelism + managers() - 1) / managers()));
    }

    private int managers() {
        return job.root().path("taskmanagers").asInt(2);
    }

    @Override
    public Duration length() {
        return Duration.ofSeconds(job.root().path("seconds").asLong(readAt.toSeconds()));
    }

    @Override
    public JobGraph plan() throws Exception {
        Configuration config = Configuration.fromMap(options);
        kafka = new Kafka(
                new StreamExecutionEnvironment(config),
                broker.address,
                "-" + scratch.folder().getFileName());
        if (job.root().has("sql")) {
            var tables = JobCode.tables(kafka.env(), config);
            tables.createTemporarySystemFunction("LOOKUP", Service.Lookup.class);
            job.topics().keySet().forEach(topic -> tables.executeSql(kafka.table(topic)));
            JobCode.addSql(tables, job.root().get("sql").asText().replace("$OUTPUT", kafka.outputOptions()));
        } else {
            JobCode.addJava(job.root().get("java").asText(), kafka);
        }
        return JobCode.graph(kafka.env(), job.name() + "." + variant);
    }

    @Override
    public void prepare() throws Exception {
        broker.createTopic(kafka.output(), 2);
        cluster.start(options, managers());
        for (var topic : job.topics().entrySet()) {
            topics.add(new Topic(broker, kafka.topic(topic.getKey()), topic.getValue()));
        }
    }

    @Override
    public Result record(JobGraph graph) throws Exception {
        try (var client = new RestClusterClient<>(Configuration.fromMap(options), "recorder")) {
            client.submitJob(graph).get();
        }
        JobReader reader = new JobReader(cluster.rest(), "/jobs/" + graph.getJobID());
        JsonNode running = Wait.forReply(
                "the job to run",
                reader.rest(),
                reader.job(),
                reply -> reply.at("/status-counts/RUNNING").asInt() == graph.getNumberOfVertices());
        topics.forEach(Topic::start);
        long start = running.get("start-time").asLong();
        Replies replies = reader.sample(variant, start + readAt.toMillis(), readAt.toMillis() / 8);
        ObjectNode figures = Figures.ofSampled(replies);
        if (job.root().has("seconds")) {
            goOn(reader, replies, start + length().toMillis(), figures);
        }
        String log = cluster.jobManagerLog();
        String fromSubmission =
                log.substring(log.lastIndexOf('\n', log.indexOf(graph.getJobID().toString())) + 1);
        return new Result(figures, scratch.hideIn(replies.dump()), scratch.hideIn(new TextNode(fromSubmission)));
    }

    /** Runs to the end, through the failure if there is one, and adds "later" and "recovery" to the figures. */
    private void goOn(JobReader reader, Replies read, long endMillis, ObjectNode figures) throws Exception {
        long failed = failure == null ? Long.MAX_VALUE : failure.cause(cluster, reader, endMillis);
        Wait.until(endMillis);
        Replies atEnd = new Replies(reader.history(), read.readings());
        ArrayNode later = figures.putArray("later");
        boolean recovered = false;
        for (JsonNode checkpoint : atEnd.history()) {
            ObjectNode entry = Figures.checkpoint(checkpoint, atEnd.job());
            boolean completed = checkpoint.get("status").asText().equals("COMPLETED");
            if (!recovered && completed && checkpoint.get("trigger_timestamp").asLong() > failed) {
                recovered = true; // only the first checkpoint after the failure is kept down to the subtask
                entry.set("subtasks", Figures.subtasks(atEnd, checkpoint));
            }
            later.add(entry);
        }
        if (failure != null) {
            figures.set(
                    "recovery",
                    new Recovery(failed, cluster.jobManagerLog(), cluster.taskManagerLogs()).figures(atEnd));
        }
    }

    @Override
    public void stop() throws InterruptedException {
        cluster.stop();
        for (Topic topic : topics) {
            topic.stop();
        }
    }
}
