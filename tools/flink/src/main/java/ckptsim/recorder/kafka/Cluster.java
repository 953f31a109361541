package ckptsim.recorder.kafka;

import ckptsim.recorder.support.Json;
import ckptsim.recorder.support.Jvm;
import ckptsim.recorder.support.Loopback;
import ckptsim.recorder.support.Rest;
import ckptsim.recorder.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** A standalone session cluster of Flink, with a process and a folder for the JobManager and for each TaskManager. */
final class Cluster {
    /** What Flink's start script would work out from taskmanager.memory.process.size. */
    private static final Map<String, String> MEMORY = Map.of(
            "framework.heap.size", "128mb",
            "framework.off-heap.size", "128mb",
            "task.heap.size", "1408mb",
            "task.off-heap.size", "0b",
            "network.min", "128mb",
            "network.max", "128mb",
            "managed.size", "512mb",
            "jvm-metaspace.size", "256mb",
            "jvm-overhead.min", "256mb",
            "jvm-overhead.max", "256mb");

    private final Path folder;
    private final List<Process> taskManagers = new ArrayList<>();
    private Process jobManager;
    private Rest rest;

    Cluster(Path folder) {
        this.folder = folder;
    }

    /** Gives the options that a job's own are put on top of. */
    Map<String, String> defaults() {
        Map<String, String> options = new HashMap<>();
        MEMORY.forEach((key, size) -> options.put("taskmanager.memory." + key, size));
        options.put("taskmanager.cpu.cores", "2");
        options.put("metrics.fetcher.update-interval", "1000");
        options.put(
                "execution.checkpointing.dir",
                folder.resolve("checkpoints").toUri().toString());
        return options;
    }

    /** Adds the ports that it takes to the options, and returns when every TaskManager has registered. */
    void start(Map<String, String> options, int managers) throws IOException, InterruptedException, TimeoutException {
        rest = Rest.onPort(Loopback.freePort());
        options.put("rest.port", String.valueOf(rest.address().getPort()));
        options.put("jobmanager.rpc.port", String.valueOf(Loopback.freePort()));
        Files.writeString(
                Files.createDirectories(folder).resolve("config.yaml"), Json.MAPPER.writeValueAsString(options));
        jobManager = launch(
                "jobmanager", "-Xmx768m", "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
        Wait.forReply("the JobManager", rest, "/config", reply -> true);
        for (int i = 0; i < managers; i++) {
            addTaskManager();
        }
        Wait.forReply(
                "the TaskManagers",
                rest,
                "/overview",
                reply -> reply.get("taskmanagers").asInt() == managers);
    }

    Rest rest() {
        return rest;
    }

    void addTaskManager() throws IOException {
        String name = taskManager(taskManagers.size());
        taskManagers.add(launch(
                name,
                "-Xms1536m",
                "-Xmx1536m",
                "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
                "-D",
                "taskmanager.resource-id=" + name));
    }

    /** Sends a signal, such as KILL, to a TaskManager. */
    void signal(int taskManager, String signal) throws IOException, InterruptedException {
        String command = "kill -" + signal + " " + taskManagers.get(taskManager).pid();
        if (new ProcessBuilder("sh", "-c", command).start().waitFor() != 0) {
            throw new IOException("failed: " + command);
        }
    }

    /** Makes one call to the {@link Service} throw. */
    void failTask() throws IOException {
        Files.createFile(folder.resolve(taskManager(0)).resolve("fail"));
    }

    String jobManagerLog() throws IOException {
        return Files.readString(folder.resolve("jobmanager/log"));
    }

    String taskManagerLogs() throws IOException {
        StringBuilder logs = new StringBuilder();
        for (int i = 0; i < taskManagers.size(); i++) {
            logs.append(Files.readString(folder.resolve(taskManager(i)).resolve("log")))
                    .append('\n');
        }
        return logs.toString();
    }

    void stop() {
        Stream.concat(taskManagers.stream(), Stream.ofNullable(jobManager)).forEach(Jvm::kill);
    }

    private static String taskManager(int index) {
        return "taskmanager-" + index;
    }

    private Process launch(String name, String... arguments) throws IOException {
        List<String> all =
                new ArrayList<>(List.of("-XX:+UseSerialGC", "-Dlog4j.configurationFile=cluster-log4j2.properties"));
        all.addAll(List.of(arguments));
        all.addAll(List.of("--configDir", folder.toString()));
        return Jvm.start(folder.resolve(name), all.toArray(String[]::new));
    }
}
