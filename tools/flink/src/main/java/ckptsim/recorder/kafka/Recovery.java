package ckptsim.recorder.kafka;

import ckptsim.recorder.shared.Replies;
import ckptsim.recorder.support.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Measures a recovery, in milliseconds from the failure. A step that the job never reached is null. */
record Recovery(long failedMillis, String jobManagerLog, String taskManagerLogs) {
    private static final DateTimeFormatter LOG_TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss,SSS");
    private static final Pattern AGE = Pattern.compile("^age (\\d+) (\\d+)$", Pattern.MULTILINE);
    private static final long FRESH_MILLIS = 1000;
    private static final long STAYS_FRESH_MILLIS = 3000;

    ObjectNode figures(Replies replies) {
        List<JsonNode> completed = replies.history().stream()
                .filter(c -> c.get("status").asText().equals("COMPLETED"))
                .toList();
        JsonNode restored = replies.checkpoints().at("/latest/restored/id");
        Stream<Long> newCheckpoints = completed.stream()
                .filter(c -> c.get("trigger_timestamp").asLong() > failedMillis)
                .map(c -> c.get("latest_ack_timestamp").asLong() - failedMillis);
        Stream<Long> restoredBytes = completed.stream()
                .filter(c -> c.get("id").equals(restored))
                .map(c -> c.get("persisted_data").asLong());
        return Json.object()
                .put("at_ms", failedMillis - replies.job().get("start-time").asLong())
                .put("detected_ms", first(logged("to FAILED on")))
                .put("restarts", logged("tasks will be restarted").count())
                .put("back_after_ms", first(logged("Registering TaskManager")))
                .put(
                        "running_ms",
                        logged("from INITIALIZING to RUNNING")
                                .max(Long::compare)
                                .orElse(null))
                .put("caught_up_ms", caughtUp())
                .put("checkpoint_ms", first(newCheckpoints))
                .put("restored_persisted_bytes", first(restoredBytes));
    }

    private static Long first(Stream<Long> values) {
        return values.min(Long::compare).orElse(null);
    }

    /** Gives the times, from the failure on, of the JobManager's lines with this text. */
    private Stream<Long> logged(String text) {
        return Pattern.compile("^(\\d\\S+ \\S+) .*" + text, Pattern.MULTILINE)
                .matcher(jobManagerLog)
                .results()
                .map(line -> LocalDateTime.parse(line.group(1), LOG_TIME).atZone(ZoneId.systemDefault()))
                .map(time -> time.toInstant().toEpochMilli() - failedMillis)
                .filter(millis -> millis >= 0);
    }

    /** The job has caught up when the service sees its last old record, if only fresh ones follow for a while. */
    private Long caughtUp() {
        long lastOld = failedMillis;
        long last = 0;
        for (MatchResult report : AGE.matcher(taskManagerLogs).results().toList()) {
            long at = Long.parseLong(report.group(1));
            last = Math.max(last, at);
            if (Long.parseLong(report.group(2)) > FRESH_MILLIS) {
                lastOld = Math.max(lastOld, at);
            }
        }
        return lastOld < last - STAYS_FRESH_MILLIS ? lastOld - failedMillis : null;
    }
}
