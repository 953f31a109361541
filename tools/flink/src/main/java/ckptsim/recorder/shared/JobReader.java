package ckptsim.recorder.shared;

import ckptsim.recorder.support.Json;
import ckptsim.recorder.support.Rest;
import ckptsim.recorder.support.Wait;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Collects the REST replies about a job, whose path is /jobs/ID. It keeps each under its path. */
public record JobReader(Rest rest, String job) {
    private static final int READINGS = 4;
    private static final int METRICS_PER_REQUEST = 20; // Flink limits the length of a URL

    /** Reads the counters four times, a step apart, the last time at the end. Then it reads the history. */
    public Replies sample(String variant, long endMillis, long stepMillis) throws IOException, InterruptedException {
        if (System.currentTimeMillis() > endMillis - (READINGS - 1) * stepMillis) {
            throw new IllegalStateException("the job started too late for its first reading; is the machine busy?");
        }
        List<JsonNode> readings = new ArrayList<>();
        for (int left = READINGS - 1; left >= 0; left--) {
            Wait.until(endMillis - left * stepMillis);
            readings.add(counters(Replies.isImported(variant)));
        }
        return new Replies(history(), readings);
    }

    /** Reads the history, and then the counters of each vertex, once. */
    public Replies readOnce() throws IOException, InterruptedException {
        ObjectNode replies = Json.object();
        JsonNode vertices = freshJob(replies).get("vertices");
        replies.setAll(history());
        for (JsonNode vertex : vertices) {
            String path = job + "/vertices/" + vertex.get("id").asText();
            save(replies, path);
            try {
                save(replies, path + "/backpressure");
            } catch (IOException e) { // Flink answers 500 here while a job restarts
                System.err.println("no backpressure figures: " + e.getMessage());
            }
        }
        return new Replies(replies, List.of());
    }

    /** Reads the settings, and every checkpoint down to the subtask. */
    public ObjectNode history() throws IOException {
        ObjectNode replies = Json.object();
        for (String path : List.of(
                "/config",
                "/overview",
                "/jobs/overview",
                "/jobmanager/config",
                job + "/plan",
                job + "/config",
                job + "/checkpoints/config",
                job + "/exceptions")) {
            save(replies, path);
        }
        for (JsonNode checkpoint : save(replies, job + "/checkpoints").get("history")) {
            String details = job + "/checkpoints/details/" + checkpoint.get("id");
            for (var vertex : save(replies, details).get("tasks").properties()) {
                save(replies, details + "/subtasks/" + vertex.getKey());
            }
        }
        return replies;
    }

    private ObjectNode counters(boolean withMetrics) throws IOException, InterruptedException {
        ObjectNode replies = Json.object();
        List<String> owners = new ArrayList<>();
        JsonNode vertices = freshJob(replies).get("vertices");
        for (JsonNode vertex : vertices) {
            String path = job + "/vertices/" + vertex.get("id").asText();
            for (String suffix : List.of("", "/backpressure", "/watermarks")) {
                save(replies, path + suffix);
            }
            owners.add(path);
        }
        for (JsonNode manager : save(replies, "/taskmanagers").get("taskmanagers")) {
            String path = "/taskmanagers/" + manager.get("id").asText();
            save(replies, path);
            owners.add(path);
        }
        if (withMetrics || vertices.size() == 1) { // only metrics give the throughput of a single chain
            for (String owner : owners) {
                replies.set(owner + "/metrics", metrics(owner + "/metrics"));
            }
        }
        return replies;
    }

    private JsonNode freshJob(ObjectNode replies) throws IOException, InterruptedException {
        rest.get(job); // the first request only sets Flink to fetching its metrics
        TimeUnit.MILLISECONDS.sleep(500);
        return save(replies, job);
    }

    /** Gives every metric with its value, which Flink tells only for those that a request names. */
    private ArrayNode metrics(String path) throws IOException {
        List<String> names = rest.get(path).findValuesAsText("id").stream()
                .map(name -> URLEncoder.encode(name, StandardCharsets.UTF_8))
                .toList();
        ArrayNode values = Json.MAPPER.createArrayNode();
        for (int i = 0; i < names.size(); i += METRICS_PER_REQUEST) {
            List<String> some = names.subList(i, Math.min(i + METRICS_PER_REQUEST, names.size()));
            rest.get(path + "?get=" + String.join(",", some)).forEach(values::add);
        }
        return values;
    }

    private JsonNode save(ObjectNode replies, String path) throws IOException {
        JsonNode reply = rest.get(path);
        replies.set(path, reply);
        return reply;
    }
}
