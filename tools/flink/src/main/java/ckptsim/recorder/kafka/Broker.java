package ckptsim.recorder.kafka;

import ckptsim.recorder.support.Jvm;
import ckptsim.recorder.support.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** The Kafka broker that all runs share. Its process starts with the first topic, and ends with the recorder. */
public final class Broker {
    private static final String CLUSTER_ID = "AAAAAAAAAAAAAAAAAAAAAg";
    private static final String PROPERTIES = """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
            controller.quorum.voters=1@%2$s
            controller.listener.names=CONTROLLER
            log.dirs=data
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            """;

    final String address = Loopback.HOST + ":" + Loopback.freePort();
    private final Path folder;
    private boolean started;

    public Broker(Path folder) throws IOException {
        this.folder = folder;
    }

    void createTopic(String name, int partitions) throws IOException, InterruptedException, ExecutionException {
        if (!started) {
            start();
            started = true;
        }
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) { // it waits for the broker
            admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                    .all()
                    .get();
        }
    }

    private void start() throws IOException, InterruptedException {
        String controller = Loopback.HOST + ":" + Loopback.freePort();
        String file = "server.properties";
        Files.writeString(Files.createDirectories(folder).resolve(file), PROPERTIES.formatted(address, controller));
        if (Jvm.start(folder, "kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", file)
                        .waitFor()
                != 0) {
            throw new IOException("Kafka could not format its storage: " + Files.readString(folder.resolve("log")));
        }
        Jvm.start(folder, "-XX:+UseSerialGC", "-Xmx1g", "kafka.Kafka", file);
    }
}
