package ckptsim.recorder.shared;

import ckptsim.recorder.support.Loopback;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The YAML file of a job. Its name is the file's, without the extension. */
public record JobFile(String name, JsonNode root) {
    /** The kinds of job, and how the stored ones of each kind were recorded. */
    public enum Kind {
        PROBE("2.2.0", 5, 12),
        FIELD("2.2.0", 2, 5),
        KAFKA("2.3.0", 2, 3);

        public final String flinkVersion;
        public final int repeats;
        public final int atOnce;

        Kind(String flinkVersion, int repeats, int atOnce) {
            this.flinkVersion = flinkVersion;
            this.repeats = repeats;
            this.atOnce = atOnce;
        }
    }

    public static JobFile read(Path path) throws IOException {
        String name = path.getFileName().toString().replaceFirst("\\.ya?ml$", "");
        JsonNode root = new YAMLMapper().readTree(path.toFile());
        if (!root.has("vertices") && root.has("sql") == root.has("java")) {
            throw new IllegalArgumentException("a job needs one of 'vertices', 'sql' and 'java'");
        }
        return new JobFile(name, root);
    }

    public Kind kind() {
        return root.has("vertices") ? Kind.PROBE : root.has("warm-up-seconds") ? Kind.KAFKA : Kind.FIELD;
    }

    public String flinkVersion() {
        String version = root.path("flink-version").asText(kind().flinkVersion);
        return version.equals("1.20") ? "1.20.1" : version.matches("\\d+\\.\\d+") ? version + ".0" : version;
    }

    public List<String> variants() {
        JsonNode variants = root.path("variants");
        return variants.isEmpty()
                ? List.of("default")
                : variants.propertyStream().map(Map.Entry::getKey).toList();
    }

    /** Gives a variant's Flink options. They override the recorder's own, and those of the kind of job. */
    public Map<String, String> options(String variant, Map<String, String> ofKind) {
        Map<String, String> options = Loopback.options();
        options.put("web.checkpoints.history", "1000");
        options.put("web.refresh-interval", "200");
        options.putAll(ofKind);
        for (JsonNode layer : List.of(root.path("config"), root.path("variants").path(variant))) {
            layer.forEachEntry((key, value) -> {
                if (!key.contains(".") || key.matches("(vertices|cluster\\.(storage|taskmanagers))\\b.*")) {
                    throw new IllegalArgumentException(
                            "'" + key + "' is no Flink option, and a variant can set nothing else");
                }
                options.put(key, value.asText());
            });
        }
        return options;
    }

    public Map<String, TopicShape> topics() {
        Map<String, TopicShape> topics = new LinkedHashMap<>();
        root.path("topics").forEachEntry((topic, shape) -> topics.put(topic, TopicShape.of(shape)));
        return topics;
    }
}
