package ckptsim.recorder;

import ckptsim.recorder.shared.Replies;
import ckptsim.recorder.support.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** Reads the project's recordings. */
public final class Stored {
    static final Path FOLDER = Path.of("../../testdata/flink");

    /** Reads the recording of a job such as tuned/field/sql-join. */
    public static JsonNode recording(String job) throws IOException {
        return read(FOLDER.resolve(job + ".json.gz"));
    }

    static JsonNode read(Path file) throws IOException {
        try (InputStream text = new GZIPInputStream(Files.newInputStream(file))) {
            return Json.MAPPER.readTree(text);
        }
    }

    public static Replies replies(JsonNode recording, String variant) {
        JsonNode cluster = recording.get("clusters").get(variant);
        return new Replies(
                cluster.get("rest"), cluster.get("readings").valueStream().toList());
    }
}
