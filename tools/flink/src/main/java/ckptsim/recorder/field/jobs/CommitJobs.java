package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;

/** Jobs that block to commit when a checkpoint is complete. */
public final class CommitJobs {
    public static void slowCommit(Parts p) {
        var written = p.read("orders")
                .keyBy(e -> e.item)
                .map(new Remote.Batches(100_000, 150))
                .name("TableWriter")
                .filter(e -> e.id % 2000 == 0);
        Parts.write(
                        written.map(new Remote.Commits(3_500_000))
                                .name("TableCommitter")
                                .setParallelism(1),
                        "Table")
                .setParallelism(1);
    }

    public static void busyCommit(Parts p) {
        var files = p.read("orders")
                .keyBy(e -> e.usr)
                .map(Remote.each(900))
                .name("Encode")
                .filter(e -> e.id % 1000 == 0);
        Parts.write(files.map(new Remote.Commits(2_000_000)).name("Catalog").setParallelism(1), "Table")
                .setParallelism(1);
    }

    public static void flushAndCommit(Parts p) {
        var staged = p.read("orders")
                .keyBy(e -> e.usr)
                .map(new Remote.Batches(200, 900))
                .name("Stage");
        Parts.write(staged.map(new Remote.Commits(900_000)).name("Publish"), "Table");
    }

    public static void writerAndCommit(Parts p) {
        var written = p.read("orders")
                .keyBy(e -> e.usr)
                .map(Remote.each(1400))
                .name("Lookup")
                .filter(e -> e.id % 500 == 0);
        Parts.write(written.map(new Remote.Commits(1_500_000)).name("Commit").setParallelism(1), "Table")
                .setParallelism(1);
    }

    public static void chainedCommit(Parts p) {
        var kept = p.read("orders")
                .filter(e -> e.amount < 50)
                .name("Small")
                .map(Remote.each(700))
                .name("Lookup");
        Parts.write(kept.map(new Remote.Commits(2_000_000)).name("Commit"), "Table");
    }

    public static void batchesThenCommit(Parts p) {
        var written = p.read("orders")
                .rebalance()
                .map(new Remote.Batches(500, 1200))
                .name("Files")
                .filter(e -> e.id % 1000 == 0);
        Parts.write(written.map(new Remote.Commits(1_000_000)).name("Catalog").setParallelism(1), "Table")
                .setParallelism(1);
    }
}
