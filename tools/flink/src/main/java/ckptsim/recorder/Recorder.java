package ckptsim.recorder;

import ckptsim.recorder.field.FieldRun;
import ckptsim.recorder.kafka.Broker;
import ckptsim.recorder.kafka.KafkaRun;
import ckptsim.recorder.probe.CpuClock;
import ckptsim.recorder.probe.ProbeRun;
import ckptsim.recorder.shared.JobFile;
import ckptsim.recorder.shared.Run;
import ckptsim.recorder.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.flink.runtime.util.EnvironmentInformation;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. It checks every file before it starts the first run. */
@Command(
        name = "record",
        customSynopsis = {
            "record [--flink VERSION] [OPTION...] JOB.yaml...",
            "       record [--flink VERSION] paste CKPTSIM"
        },
        description = "Runs each variant of each job on real Flink, and writes NAME.json.gz.",
        sortOptions = false)
public final class Recorder implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "JOB.yaml", hidden = true)
    private List<Path> files;

    @Option(names = "--out", paramLabel = "FOLDER", description = "Write there, and not beside each job.")
    private Path out;

    @Option(names = "--replace", description = "Replace recordings that exist.")
    private boolean replace;

    @Option(names = "--repeats", paramLabel = "N", description = "Runs of each variant: 5 for a scenario, else 2.")
    private int repeats;

    @Option(
            names = "--at-once",
            paramLabel = "N",
            description = "Runs at a time: 12 scenarios, 5 field jobs or 3 Kafka jobs.")
    private int atOnce;

    @Option(
            names = "--read-at",
            paramLabel = "SECONDS",
            description = "When a job is read: 60 for a field job, 80 for a Kafka job.")
    private int readAt;

    @Option(
            names = "--dump",
            paramLabel = "VARIANT",
            description = "Also write a scenario's REST replies, as NAME.VARIANT.json.gz.")
    private List<String> dumps = new ArrayList<>();

    @Option(names = "--cpu-time", description = "Run one at a time, and add cpu_ms to a scenario's checkpoints.")
    private boolean cpuTime;

    @Option(names = "--keep-logs", description = "Keep the temporary folder, with the logs of a Kafka job's processes.")
    private boolean keepLogs;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Print this.")
    private boolean help;

    private Scratch scratch;
    private Broker broker;
    private CpuClock cpu;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Recorder()).execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (repeats < 0 || atOnce < 0 || readAt < 0) {
            System.err.println("--repeats, --at-once and --read-at cannot be negative");
            return ExitCode.USAGE;
        }
        scratch = Scratch.untilExit(keepLogs);
        broker = new Broker(scratch.folder().resolve("broker"));
        cpu = cpuTime ? CpuClock.start() : null;
        List<Schedule.Entry> entries = new ArrayList<>();
        Set<Path> targets = new HashSet<>();
        for (Path file : files) {
            try {
                JobFile job = JobFile.read(file);
                Path folder = (out == null ? file.toAbsolutePath().getParent() : out.toAbsolutePath()).normalize();
                if (!targets.add(folder.resolve(job.name()))) {
                    throw new IllegalArgumentException("another job would be written to the same file");
                }
                addRuns(job, new Output(folder, replace), entries);
            } catch (IOException | IllegalArgumentException e) {
                System.err.println(file + ": " + e.getMessage());
                return ExitCode.USAGE;
            }
        }
        if (keepLogs) {
            System.out.println("the logs are in " + scratch.folder());
        }
        for (var batch : Schedule.batches(entries, kind -> cpuTime ? 1 : givenOr(atOnce, kind.atOnce))) {
            Schedule.record(batch);
        }
        return entries.stream().anyMatch(entry -> entry.recording().failed()) ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private void addRuns(JobFile job, Output output, List<Schedule.Entry> entries) throws IOException {
        if (!job.flinkVersion().equals(EnvironmentInformation.getVersion())) {
            throw new IllegalArgumentException(
                    "this job is for another version of Flink; start with --flink " + job.flinkVersion());
        }
        Recording recording = new Recording(job, givenOr(repeats, job.kind().repeats), output, dumps);
        for (int repeat = 0; repeat < recording.repeats; repeat++) {
            for (String variant : job.variants()) {
                Scratch own = scratch.child("run" + entries.size());
                entries.add(new Schedule.Entry(recording, variant, repeat, run(job, variant, own), own));
            }
        }
    }

    private Run run(JobFile job, String variant, Scratch own) {
        return switch (job.kind()) {
            case PROBE -> new ProbeRun(job, variant, own, cpu);
            case FIELD -> new FieldRun(job, variant, own, Duration.ofSeconds(givenOr(readAt, 60)));
            case KAFKA -> new KafkaRun(job, variant, own, Duration.ofSeconds(givenOr(readAt, 80)), broker);
        };
    }

    private static int givenOr(int option, int otherwise) {
        return option > 0 ? option : otherwise;
    }
}
