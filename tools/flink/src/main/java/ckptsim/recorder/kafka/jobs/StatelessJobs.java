package ckptsim.recorder.kafka.jobs;

import ckptsim.recorder.kafka.Kafka;
import ckptsim.recorder.kafka.Service;
import java.util.concurrent.TimeUnit;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;

/** Jobs that call the service for each event, and keep nothing. */
public final class StatelessJobs {
    public static void score(Kafka k) {
        k.write(
                k.read("orders").keyBy(e -> e.usr).map(Service.each(1500)).name("Score"),
                "Scores",
                DeliveryGuarantee.AT_LEAST_ONCE);
    }

    public static void forward(Kafka k) {
        k.write(k.read("orders").map(Service.each(2000)).name("Mask"), "Masked", DeliveryGuarantee.AT_LEAST_ONCE);
    }

    public static void twoStages(Kafka k) {
        var checked = k.read("orders").keyBy(e -> e.usr).map(Service.each(700)).name("Check");
        k.write(
                checked.keyBy(e -> e.item).map(Service.each(2200)).name("Reserve"),
                "Reserved",
                DeliveryGuarantee.EXACTLY_ONCE);
    }

    public static void enrich(Kafka k) {
        var enriched = AsyncDataStream.unorderedWait(
                        k.read("clicks").rebalance(), Service.async(50_000), 1, TimeUnit.MINUTES, 20)
                .name("Enrich");
        k.write(enriched, "Enriched", DeliveryGuarantee.AT_LEAST_ONCE);
    }
}
