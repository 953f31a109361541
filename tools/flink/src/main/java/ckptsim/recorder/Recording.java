package ckptsim.recorder;

import ckptsim.recorder.shared.JobFile;
import ckptsim.recorder.shared.Replies;
import ckptsim.recorder.shared.Run;
import ckptsim.recorder.support.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers a job's runs, and writes NAME.json.gz once it has them all. */
final class Recording {
    final JobFile job;
    final int repeats;
    private final Output output;
    private final List<String> dumps;
    private final Map<String, List<Run.Result>> results = new LinkedHashMap<>();
    private boolean failed;

    /** Each variant in dumps also gets a file with the replies of its first run. */
    Recording(JobFile job, int repeats, Output output, List<String> dumps) throws IOException {
        this.job = job;
        this.repeats = repeats;
        this.output = output;
        this.dumps = dumps;
        job.variants().forEach(variant -> results.put(variant, new ArrayList<>()));
        if (!dumps.isEmpty()
                && (job.kind() != JobFile.Kind.PROBE || !job.variants().containsAll(dumps))) {
            throw new IllegalArgumentException("--dump needs a scenario that has that variant");
        }
        output.check(job.name());
        for (String variant : dumps) {
            output.check(job.name() + "." + variant);
        }
    }

    void add(String variant, Run.Result result) throws IOException {
        List<Run.Result> runs = results.get(variant);
        runs.add(runs.isEmpty() ? result : new Run.Result(result.figures(), null, null)); // the rest is large
        if (results.values().stream().allMatch(all -> all.size() == repeats)) {
            output.write(job.name(), job.kind() == JobFile.Kind.PROBE ? byRepeat() : byVariant());
            for (String dumped : dumps) {
                output.write(
                        job.name() + "." + dumped, results.get(dumped).get(0).dump());
            }
            results.clear();
        }
    }

    /** A job with a failed run is not written. */
    void fail() {
        failed = true;
    }

    boolean failed() {
        return failed;
    }

    /** A list of results, each shaped as `ckptsim run --format json` prints one. */
    private JsonNode byRepeat() {
        ArrayNode file = Json.MAPPER.createArrayNode();
        for (int repeat = 0; repeat < repeats; repeat++) {
            ArrayNode runs = file.addObject().put("scenario", job.name()).putArray("runs");
            for (List<Run.Result> ofVariant : results.values()) {
                runs.add(ofVariant.get(repeat).figures());
            }
        }
        return file;
    }

    private JsonNode byVariant() {
        ObjectNode file = Json.object();
        results.forEach((variant, runs) -> {
            runs.forEach(run ->
                    file.withObjectProperty("runs").withArrayProperty(variant).add(run.figures()));
            Run.Result first = runs.get(0);
            if (Replies.isImported(variant)) {
                file.withObjectProperty("clusters").set(variant, first.dump());
            }
            if (first.log() != null) {
                file.withObjectProperty("logs").set(variant, first.log());
            }
        });
        return file;
    }
}
