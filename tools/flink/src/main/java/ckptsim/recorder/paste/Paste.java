package ckptsim.recorder.paste;

import ckptsim.recorder.support.Json;
import ckptsim.recorder.support.Jvm;
import ckptsim.recorder.support.Loopback;
import ckptsim.recorder.support.Rest;
import ckptsim.recorder.support.Scratch;
import ckptsim.recorder.support.Wait;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.runtime.util.EnvironmentInformation;

/**
 * Checks advice against real Flink, and prints rows for results/accuracy/pasted-advice.md. It runs {@link SlowJob},
 * imports it, and asks for advice. It then appends the first answer's lines to Flink's config file, as they are, and
 * runs the job again.
 */
public final class Paste {
    private static final int WARM_UP_SECONDS = 12;
    private static final int MEASURED_SECONDS = 30;
    private static final List<String> GOALS = List.of("--max-duration 1s", "--max-duration 1s --max-size 100kb");
    private static final String VERSION = EnvironmentInformation.getVersion();

    /** What is done while the job is measured. */
    private interface Meanwhile {
        void run(Rest rest) throws IOException, InterruptedException;
    }

    private final String ckptsim;
    private final Path folder;

    private Paste(String ckptsim, Path folder) {
        this.ckptsim = ckptsim;
        this.folder = folder;
    }

    public static void main(String[] args) throws Exception {
        if (args.length != 1) {
            System.err.println("usage: record [--flink VERSION] paste CKPTSIM");
            System.exit(2);
        }
        new Paste(args[0], Scratch.untilExit(false).folder()).printRows();
    }

    private void printRows() throws Exception {
        Path scenario = folder.resolve("job.yaml");
        List<JsonNode> before = observe(
                "",
                rest -> Files.write(
                        scenario,
                        ckptsim(List.of("import", rest.address().toString(), "--sample", MEASURED_SECONDS + "s"))));
        List<JsonNode> reports = new ArrayList<>();
        for (String goal : GOALS) {
            List<String> arguments = new ArrayList<>(List.of("advise", scenario.toString(), "--format", "json"));
            arguments.addAll(List.of(goal.split(" ")));
            reports.add(Json.MAPPER.readTree(ckptsim(arguments)));
        }
        printRow("none", reports.get(0).required("now"), before);
        for (JsonNode report : reports) {
            JsonNode answer = report.requiredAt("/advice/0");
            String pasted = answer.required("set")
                    .propertyStream()
                    .map(option ->
                            "`" + option.getKey() + ": " + option.getValue().asText() + "`")
                    .collect(Collectors.joining(", "));
            List<JsonNode> after =
                    observe(answer.required("lines").asText(), rest -> TimeUnit.SECONDS.sleep(MEASURED_SECONDS));
            printRow(pasted, answer.required("figures"), after);
        }
    }

    /** Runs the job with more lines in its config, and gives the checkpoints that it completes once it is warm. */
    private List<JsonNode> observe(String lines, Meanwhile meanwhile) throws Exception {
        Rest rest = Rest.onPort(Loopback.freePort());
        Files.writeString(
                folder.resolve(VERSION.startsWith("1.18.") ? "flink-conf.yaml" : "config.yaml"), config(rest) + lines);
        Process flink = Jvm.start(folder, SlowJob.class.getName(), folder.toString());
        try {
            JsonNode jobs = Wait.forReply(
                    "the job to run",
                    rest,
                    "/jobs",
                    reply -> reply.at("/jobs/0/status").asText().equals("RUNNING"));
            TimeUnit.SECONDS.sleep(WARM_UP_SECONDS);
            long since = System.currentTimeMillis();
            meanwhile.run(rest);
            return rest.get("/jobs/" + jobs.at("/jobs/0/id").asText() + "/checkpoints")
                    .get("history")
                    .valueStream()
                    .filter(c -> c.get("status").asText().equals("COMPLETED"))
                    .filter(c -> c.get("trigger_timestamp").asLong() >= since)
                    .toList();
        } finally {
            Jvm.kill(flink);
        }
    }

    private String config(Rest rest) {
        Map<String, String> options = Loopback.options();
        options.put("rest.port", String.valueOf(rest.address().getPort()));
        options.put("parallelism.default", "2");
        options.put("taskmanager.numberOfTaskSlots", "2");
        options.put("execution.checkpointing.interval", "3s");
        options.put(
                "state.checkpoints.dir", folder.resolve("checkpoints").toUri().toString());
        return options.entrySet().stream()
                .map(option -> option.getKey() + ": " + option.getValue() + "\n")
                .collect(Collectors.joining());
    }

    private byte[] ckptsim(List<String> arguments) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(ckptsim).redirectError(Redirect.INHERIT);
        command.command().addAll(arguments);
        Process process = command.start();
        byte[] output = process.getInputStream().readAllBytes();
        if (process.waitFor() != 0) {
            throw new IOException("failed: " + String.join(" ", command.command()));
        }
        return output;
    }

    private static void printRow(String pasted, JsonNode predicted, List<JsonNode> observed) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %,.0f ms | %,d ms | %,.0f KiB | %,.0f KiB |%n",
                VERSION,
                pasted,
                predicted.required("p90_duration_ms").asDouble(),
                p90(observed, "end_to_end_duration"),
                predicted.required("p90_size_bytes").asDouble() / 1024,
                p90(observed, "state_size") / 1024.0);
    }

    private static long p90(List<JsonNode> checkpoints, String figure) {
        long[] sorted = checkpoints.stream()
                .mapToLong(c -> c.get(figure).asLong())
                .sorted()
                .toArray();
        return sorted[(int) Math.ceil(0.9 * sorted.length) - 1];
    }
}
