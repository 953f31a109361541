package ckptsim.recorder.shared;

import ckptsim.recorder.support.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** A run's REST replies, by path: those of its end, and the readings of its counters, if any. */
public record Replies(JsonNode rest, List<JsonNode> readings) {
    private static final int DEFAULT_HISTORY = 10;
    private static final Set<String> RECORDERS_OPTIONS =
            Set.of("web.checkpoints.history", "web.refresh-interval", "metrics.fetcher.update-interval");

    /** Tells whether a variant's replies are kept, with all metrics, for ckptsim to import. */
    public static boolean isImported(String variant) {
        return variant.equals("aligned") || variant.equals("unaligned");
    }

    public String jobPath() {
        return "/jobs/" + rest.get("/jobs/overview").at("/jobs/0/jid").asText();
    }

    /** The latest reply about the job itself. */
    public JsonNode job() {
        return (readings.isEmpty() ? rest : readings.get(readings.size() - 1)).get(jobPath());
    }

    public JsonNode checkpoints() {
        return rest.get(jobPath() + "/checkpoints");
    }

    /** The checkpoints, oldest first. */
    public List<JsonNode> history() {
        return checkpoints()
                .get("history")
                .valueStream()
                .sorted(Comparator.comparingLong(c -> c.get("id").asLong()))
                .toList();
    }

    /** The subtasks of a vertex that completed a checkpoint. */
    public List<JsonNode> subtasks(JsonNode checkpoint, JsonNode vertex) {
        return rest.get(details(checkpoint) + "/subtasks/" + vertex.get("id").asText())
                .get("subtasks")
                .valueStream()
                .filter(subtask -> subtask.get("status").asText().equals("completed"))
                .toList();
    }

    /** Gives the replies as a default cluster would: ten checkpoints of history, and none of the recorder's options. */
    public ObjectNode dump() {
        ObjectNode replies = rest.deepCopy();
        ArrayNode newestFirst =
                replies.withObjectProperty(jobPath() + "/checkpoints").withArrayProperty("history");
        while (newestFirst.size() > DEFAULT_HISTORY) {
            String details = details(newestFirst.remove(DEFAULT_HISTORY));
            replies.properties().removeIf(reply -> (reply.getKey() + "/").startsWith(details + "/"));
        }
        replies.withArrayProperty("/jobmanager/config")
                .removeIf(option -> RECORDERS_OPTIONS.contains(option.get("key").asText()));
        ObjectNode dump = Json.object().set("rest", replies);
        if (!readings.isEmpty()) {
            dump.putArray("readings").addAll(readings);
        }
        return dump;
    }

    private String details(JsonNode checkpoint) {
        return jobPath() + "/checkpoints/details/" + checkpoint.get("id");
    }
}
