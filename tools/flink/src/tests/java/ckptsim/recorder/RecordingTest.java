package ckptsim.recorder;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ckptsim.recorder.shared.JobFile;
import ckptsim.recorder.shared.Run;
import ckptsim.recorder.support.Json;
import com.fasterxml.jackson.databind.node.IntNode;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingTest {
    @TempDir
    Path folder;

    private Recording twice(boolean replace) throws IOException {
        JobFile job = new JobFile(
                "job", Json.MAPPER.readTree("{\"java\": \"any\", \"variants\": {\"aligned\": {}, \"wider\": {}}}"));
        return new Recording(job, 2, new Output(folder, replace), List.of());
    }

    private static Run.Result result(int n) {
        return new Run.Result(new IntNode(n), new IntNode(-n), null);
    }

    private List<String> files() {
        return List.of(folder.toFile().list());
    }

    @Test
    void isWrittenOnlyWithEveryRun() throws IOException {
        Recording recording = twice(false);
        recording.add("aligned", result(1));
        recording.add("wider", result(2));
        recording.add("aligned", result(3));
        assertEquals(List.of(), files());
        recording.add("wider", result(4));
        assertEquals(List.of("job.json.gz"), files());
        assertEquals(
                "{'runs':{'aligned':[1,3],'wider':[2,4]},'clusters':{'aligned':-1}}",
                Stored.read(folder.resolve("job.json.gz")).toString().replace('"', '\''));
    }

    @Test
    void replacesAnotherOnlyIfAsked() throws IOException {
        Path file = Files.writeString(folder.resolve("job.json.gz"), "old");
        assertThrows(FileAlreadyExistsException.class, () -> twice(false));
        assertThrows(FileAlreadyExistsException.class, () -> new Output(folder, false).write("job", new IntNode(1)));
        twice(true);
        assertEquals("old", Files.readString(file));
        new Output(folder, true).write("job", new IntNode(1));
        assertEquals(1, Stored.read(file).asInt());
        assertEquals(List.of("job.json.gz"), files());
    }

    @Test
    void survivesAWriteThatFails() throws IOException {
        Path file = Files.writeString(folder.resolve("job.json.gz"), "old");
        assertThrows(
                IOException.class,
                () -> new Output(folder, true).write("job", Json.object().putPOJO("bad", new Object())));
        assertEquals("old", Files.readString(file));
        assertEquals(List.of("job.json.gz"), files());
    }
}
