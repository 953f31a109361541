package ckptsim.recorder;

import ckptsim.recorder.shared.JobFile;
import ckptsim.recorder.shared.Run;
import ckptsim.recorder.support.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.ToIntFunction;
import org.apache.flink.runtime.jobgraph.JobGraph;

/** Records runs in batches. The runs of a batch share the machine, and all are prepared before any starts. */
final class Schedule {
    record Entry(Recording recording, String variant, int repeat, Run run, Scratch scratch) {
        JobFile job() {
            return recording.job;
        }

        boolean alone() {
            return job().root().path("alone").asBoolean();
        }

        @Override
        public String toString() {
            return job().name() + "." + variant + ", run " + (repeat + 1) + " of " + recording.repeats;
        }
    }

    /** A batch holds one repeat, so that a disturbance cannot spoil all the runs of a variant. */
    static List<List<Entry>> batches(List<Entry> entries, ToIntFunction<JobFile.Kind> atOnce) {
        List<Entry> ordered = new ArrayList<>(entries);
        Collections.shuffle(ordered); // so that a heavy job's variants seldom run together
        Comparator<Entry> group = Comparator.comparingInt(Entry::repeat)
                .thenComparing(e -> e.job().kind())
                .thenComparing(Entry::alone);
        ordered.sort(group.thenComparing(e -> e.run.length()));
        List<List<Entry>> batches = new ArrayList<>();
        List<Entry> batch = List.of();
        for (Entry entry : ordered) {
            boolean full = batch.size()
                    >= (entry.alone() ? 1 : atOnce.applyAsInt(entry.job().kind()));
            if (batch.isEmpty() || full || group.compare(batch.get(0), entry) != 0) {
                batch = new ArrayList<>();
                batches.add(batch);
            }
            batch.add(entry);
        }
        return batches;
    }

    /** A run that fails spoils only its own job, whose other runs are then left out. */
    static void record(List<Entry> batch) throws InterruptedException {
        Map<Entry, FutureTask<Run.Result>> runs = new LinkedHashMap<>();
        for (Entry entry : batch) {
            try {
                if (!entry.recording.failed()) {
                    JobGraph graph = entry.run.plan();
                    entry.run.prepare();
                    runs.put(entry, new FutureTask<>(() -> entry.run.record(graph)));
                }
            } catch (Exception e) {
                fail(entry, e);
            }
        }
        runs.forEach((entry, run) -> {
            System.out.println("recording " + entry);
            new Thread(run).start();
        });
        Map<Entry, Run.Result> results = new LinkedHashMap<>();
        runs.forEach((entry, run) -> {
            try {
                results.put(entry, run.get());
            } catch (InterruptedException | ExecutionException e) {
                fail(entry, e);
            }
        });
        for (Entry entry : batch) {
            entry.run.stop();
            entry.scratch.delete();
        }
        results.forEach((entry, result) -> { // packing takes processor time, so it waits for the last run
            try {
                entry.recording.add(entry.variant, result);
            } catch (IOException e) {
                fail(entry, e);
            }
        });
    }

    private static void fail(Entry entry, Exception cause) {
        entry.recording.fail();
        System.err.println(entry + " failed, so its job is not recorded:");
        cause.printStackTrace();
    }
}
