package ckptsim.recorder;

import ckptsim.recorder.support.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;

/** A folder for recordings. A file appears whole or not at all, and replaces another only if that was asked for. */
record Output(Path folder, boolean replace) {
    /** Finds out, before the runs rather than after them, whether the file can be written. */
    void check(String name) throws IOException {
        if (!Files.isWritable(Files.createDirectories(folder))) {
            throw new IOException("cannot write to " + folder);
        }
        if (!replace && Files.exists(file(name))) {
            throw new FileAlreadyExistsException(file(name) + " exists; pass --replace, or --out with another folder");
        }
    }

    void write(String name, JsonNode content) throws IOException {
        Path partial = folder.resolve("." + UUID.randomUUID() + ".partial");
        partial.toFile().deleteOnExit(); // after Ctrl-C
        try {
            try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(partial))) {
                Json.MAPPER.writeValue(out, content);
            }
            if (replace) {
                Files.move(partial, file(name), StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.move(partial, file(name)); // refuses a file that has appeared in the meantime
            }
        } finally {
            Files.deleteIfExists(partial);
        }
        System.out.println("wrote " + file(name));
    }

    private Path file(String name) {
        return folder.resolve(name + ".json.gz");
    }
}
