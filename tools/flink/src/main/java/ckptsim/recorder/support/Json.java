package ckptsim.recorder.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** What the recorder adds to Jackson. */
public final class Json {
    public static final ObjectMapper MAPPER = new ObjectMapper();

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** Refuses an object with any key but these, which spaces separate. */
    public static void allowOnly(JsonNode object, String keys) {
        List<String> allowed = List.of(keys.split(" "));
        object.fieldNames().forEachRemaining(key -> {
            if (!allowed.contains(key)) {
                throw new IllegalArgumentException(
                        "the recorder cannot run '" + key + "'; in that place it takes " + String.join(", ", allowed));
            }
        });
    }
}
