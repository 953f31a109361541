package ckptsim.recorder.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;

/** A temporary folder for checkpoints and logs. */
public record Scratch(Path folder, boolean keep) {
    /** When the program ends, also by Ctrl-C, it kills the processes that it started and deletes the folder. */
    public static Scratch untilExit(boolean keep) throws IOException {
        Scratch scratch = new Scratch(Files.createTempDirectory("recorder"), keep);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            ProcessHandle.current().children().forEach(child -> {
                child.destroyForcibly();
                child.onExit().join();
            });
            scratch.delete();
        }));
        return scratch;
    }

    public Scratch child(String name) {
        return new Scratch(folder.resolve(name), keep);
    }

    public void delete() {
        if (!keep) {
            FileUtils.deleteDirectoryQuietly(folder.toFile());
        }
    }

    /** Takes this machine's temporary paths out of every text in the value. */
    public JsonNode hideIn(JsonNode value) throws IOException {
        String temporary = System.getProperty("java.io.tmpdir");
        return Json.MAPPER.readTree(
                value.toString().replace(folder.toString(), "").replace(temporary, "/scratch"));
    }
}
