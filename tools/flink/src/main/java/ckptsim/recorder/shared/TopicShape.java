package ckptsim.recorder.shared;

import ckptsim.recorder.support.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;

/** A topic of events. Rates are each partition's, in records a second; skew 1 is uniform. */
public record TopicShape(double[] rates, double backlogSeconds, long users, double skew, long items, int text)
        implements Serializable {
    static TopicShape of(JsonNode topic) {
        Json.allowOnly(topic, "rates backlog-seconds users skew items text");
        return new TopicShape(
                Json.MAPPER.convertValue(topic.required("rates"), double[].class),
                topic.path("backlog-seconds").asDouble(0),
                topic.path("users").asLong(10_000),
                topic.path("skew").asDouble(1),
                topic.path("items").asLong(1000),
                topic.path("text").asInt(250));
    }
}
