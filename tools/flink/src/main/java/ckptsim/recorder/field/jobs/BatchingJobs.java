package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;

/** Jobs that write in batches, and flush at each checkpoint. */
public final class BatchingJobs {
    public static void batchingSink(Parts p) {
        Parts.write(
                p.read("orders")
                        .keyBy(e -> e.usr)
                        .map(new Remote.Batches(1000, 800))
                        .name("Jdbc"),
                "Table");
    }

    public static void chained(Parts p) {
        Parts.write(p.read("orders").map(new Remote.Batches(100_000, 400)).name("Jdbc"), "Table");
    }

    public static void twoStores(Parts p) {
        var parsed = p.read("orders").map(Remote.each(100)).name("Parse");
        Parts.write(parsed.keyBy(e -> e.usr).map(new Remote.Batches(400, 500)).name("Jdbc"), "Table");
        Parts.write(parsed.keyBy(e -> e.item).map(Remote.each(1300)).name("Index"), "Search");
    }

    public static void unevenBatches(Parts p) {
        var decoded = p.read("orders").map(Remote.each(500)).name("Decode");
        Parts.write(decoded.rebalance().map(new Remote.Batches(700, 900)).name("Jdbc"), "Table");
    }

    public static void flushOnly(Parts p) {
        Parts.write(
                p.read("orders")
                        .keyBy(e -> e.item)
                        .map(new Remote.Batches(1_000_000, 600))
                        .name("Load"),
                "Warehouse");
    }

    public static void scoreThenBatches(Parts p) {
        var scored = p.read("orders").keyBy(e -> e.usr).map(Remote.each(500)).name("Score");
        Parts.write(scored.keyBy(e -> e.item).map(new Remote.Batches(500, 1100)).name("Warehouse"), "Facts");
    }
}
