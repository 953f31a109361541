package ckptsim.recorder.kafka;

import ckptsim.recorder.shared.JobReader;
import ckptsim.recorder.support.Json;
import ckptsim.recorder.support.Wait;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A job file's "failure": a task throws, or a TaskManager is killed or falls silent. */
record Failure(JsonNode settings) {
    Failure {
        Json.allowOnly(settings, "taskmanager silent-for restart-after");
    }

    /** Fails halfway between two checkpoints, and gives that time. What would follow after the end is left out. */
    long cause(Cluster cluster, JobReader reader, long endMillis) throws Exception {
        Wait.until(halfwayToACheckpoint(reader));
        long failed = System.currentTimeMillis();
        if (failed >= endMillis) {
            throw new IllegalStateException("the run ended before its failure; raise 'seconds'");
        }
        if (!settings.has("taskmanager")) {
            cluster.failTask();
            return failed;
        }
        int victim = settings.get("taskmanager").asInt();
        cluster.signal(victim, settings.has("silent-for") ? "STOP" : "KILL");
        List<String> steps = Stream.of("restart-after", "silent-for")
                .filter(step -> settings.has(step) && failed + millis(step) < endMillis)
                .sorted(Comparator.comparingLong(this::millis))
                .toList();
        for (String step : steps) {
            Wait.until(failed + millis(step));
            if (step.equals("silent-for")) {
                cluster.signal(victim, "CONT");
            } else {
                cluster.addTaskManager();
            }
        }
        return failed;
    }

    private long millis(String key) {
        return Math.round(1000 * settings.get(key).asDouble());
    }

    /** Waits for a checkpoint to complete, and gives the time halfway from then to the next trigger. */
    private static long halfwayToACheckpoint(JobReader reader) throws Exception {
        String path = reader.job() + "/checkpoints";
        long seen = reader.rest().get(path).at("/latest/completed/id").asLong();
        JsonNode latest = Wait.forReply(
                        "a checkpoint",
                        reader.rest(),
                        path,
                        reply -> reply.at("/latest/completed/id").asLong() > seen)
                .at("/latest/completed");
        long interval = reader.rest().get(path + "/config").get("interval").asLong();
        long pause = Math.max(0, interval - latest.get("end_to_end_duration").asLong());
        return latest.get("latest_ack_timestamp").asLong() + pause / 2;
    }
}
