package ckptsim.recorder.shared;

import ckptsim.recorder.support.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;

/** Condenses REST replies into the figures that the simulator is compared with, under the names that it gives them. */
public final class Figures {
    /** Gives what a sampled run did: its checkpoints, and its records a second from the first reading to the last. */
    public static ObjectNode ofSampled(Replies replies) {
        JsonNode job = replies.job();
        if (!job.get("state").asText().equals("RUNNING")
                || replies.checkpoints().at("/counts/restored").asInt() > 0) {
            throw new IllegalStateException(
                    "the job failed before it was read: " + replies.rest().get(replies.jobPath() + "/exceptions"));
        }
        ObjectNode figures = Json.object()
                .put(
                        "duration_ms",
                        job.get("now").asLong() - job.get("start-time").asLong());
        addThroughput(replies, figures.putObject("throughput"), figures.putObject("subtask_throughput"));
        ArrayNode checkpoints = figures.putArray("checkpoints");
        replies.history().forEach(c -> checkpoints.add(checkpoint(c, job).set("subtasks", subtasks(replies, c))));
        return figures;
    }

    public static ObjectNode checkpoint(JsonNode checkpoint, JsonNode job) {
        return Json.object()
                .put("id", checkpoint.get("id").asLong())
                .put("type", checkpoint.get("is_savepoint").asBoolean() ? "savepoint" : "checkpoint")
                .put("status", checkpoint.get("status").asText().toLowerCase(Locale.ROOT))
                .put(
                        "trigger_ms",
                        checkpoint.get("trigger_timestamp").asLong()
                                - job.get("start-time").asLong())
                .put("duration_ms", checkpoint.get("end_to_end_duration").asLong())
                .put("size_bytes", checkpoint.get("state_size").asLong())
                .put("persisted_bytes", checkpoint.get("persisted_data").asLong());
    }

    public static ArrayNode subtasks(Replies replies, JsonNode checkpoint) {
        ArrayNode subtasks = Json.MAPPER.createArrayNode();
        for (JsonNode vertex : replies.job().get("vertices")) {
            for (JsonNode subtask : replies.subtasks(checkpoint, vertex)) {
                subtasks.addObject()
                        .put("vertex", vertex.get("name").asText())
                        .put("index", subtask.get("index").asInt())
                        .put("start_delay_ms", subtask.get("start_delay").asLong())
                        .put("alignment_ms", subtask.at("/alignment/duration").asLong())
                        .put("sync_ms", subtask.at("/checkpoint/sync").asLong())
                        .put("async_ms", subtask.at("/checkpoint/async").asLong())
                        .put("end_to_end_ms", subtask.get("end_to_end_duration").asLong())
                        .put("size_bytes", subtask.get("state_size").asLong())
                        .put(
                                "persisted_bytes",
                                subtask.at("/alignment/persisted").asLong())
                        .put(
                                "processed_bytes",
                                subtask.at("/alignment/processed").asLong())
                        .put("unaligned", subtask.get("unaligned_checkpoint").asBoolean());
            }
        }
        return subtasks;
    }

    /** A vertex's throughput is what it reads, and a source's is what it writes. */
    private static void addThroughput(Replies replies, ObjectNode ofVertices, ObjectNode ofSubtasks) {
        JsonNode first = replies.readings().get(0);
        JsonNode last = replies.readings().get(replies.readings().size() - 1);
        JsonNode before = first.get(replies.jobPath());
        JsonNode after = replies.job();
        double seconds = (after.get("now").asLong() - before.get("now").asLong()) / 1000.0;
        JsonNode vertices = after.get("vertices");
        for (int v = 0; v < vertices.size(); v++) {
            String name = vertices.get(v).get("name").asText();
            String id = vertices.get(v).get("id").asText();
            String path = replies.jobPath() + "/vertices/" + id;
            if (vertices.size() == 1) { // no record crosses an edge, so only the source operator counts them
                long records = emitted(last.get(path + "/metrics")) - emitted(first.get(path + "/metrics"));
                ofVertices.put(name, Math.round(records / seconds));
                return;
            }
            String counter = isSource(after, id) ? "/metrics/write-records" : "/metrics/read-records";
            ofVertices.put(name, rate(before, after, "/vertices/" + v + counter, seconds));
            ArrayNode rates = ofSubtasks.putArray(name);
            for (int s = 0; s < last.get(path).get("subtasks").size(); s++) {
                rates.add(rate(first.get(path), last.get(path), "/subtasks/" + s + counter, seconds));
            }
        }
    }

    private static long rate(JsonNode before, JsonNode after, String pointer, double seconds) {
        return Math.round(
                (after.requiredAt(pointer).asLong() - before.requiredAt(pointer).asLong()) / seconds);
    }

    private static boolean isSource(JsonNode job, String vertex) {
        return job.at("/plan/nodes")
                .valueStream()
                .anyMatch(node -> node.get("id").asText().equals(vertex)
                        && node.path("inputs").isEmpty());
    }

    private static long emitted(JsonNode metrics) {
        return metrics.valueStream()
                .filter(metric -> metric.get("id").asText().matches("\\d+\\.Source.*\\.numRecordsOut"))
                .mapToLong(metric -> metric.get("value").asLong())
                .sum();
    }
}
