package ckptsim.recorder.kafka;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ckptsim.recorder.Stored;
import ckptsim.recorder.shared.Replies;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecoveryTest {
    private final JsonNode recording = Stored.recording("tuned/kafka/killed-late");
    private final JsonNode recorded = recording.at("/runs/aligned/0/recovery");
    private final Replies replies = Stored.replies(recording, "aligned");
    private final long failed =
            replies.job().get("start-time").asLong() + recorded.get("at_ms").asLong();

    RecoveryTest() throws IOException {}

    @Test
    void readsTheStepsFromTheLog() {
        JsonNode figures = new Recovery(failed, recording.at("/logs/aligned").asText(), "").figures(replies);
        for (String key : List.of("at_ms", "detected_ms", "restarts", "back_after_ms", "running_ms")) {
            assertEquals(recorded.get(key).asLong(), figures.get(key).asLong(), key);
        }
    }

    @Test
    void catchesUpOnlyIfRecordsStayFresh() {
        String reports = age(5000, 9000) + age(7000, 1001) + age(8000, 1000);
        assertTrue(new Recovery(failed, "", reports)
                .figures(replies)
                .get("caught_up_ms")
                .isNull());
        assertEquals(
                7000,
                new Recovery(failed, "", age(10_001, 20) + reports)
                        .figures(replies)
                        .get("caught_up_ms")
                        .asLong());
    }

    private String age(long afterFailure, long age) {
        return "age " + (failed + afterFailure) + " " + age + "\n";
    }
}
