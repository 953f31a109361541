package ckptsim.recorder.kafka.jobs;

import ckptsim.recorder.kafka.Kafka;
import ckptsim.recorder.kafka.Service;
import ckptsim.recorder.shared.Event;
import org.apache.flink.connector.base.DeliveryGuarantee;

/** Jobs that keep an event for each key, and so have state to restore. */
public final class StatefulJobs {
    public static void exactlyOnce(Kafka k) {
        k.write(
                k.read("payments")
                        .keyBy(e -> e.usr)
                        .sum("amount")
                        .name("Balance")
                        .map(Service.each(1400))
                        .name("Check"),
                "Ledger",
                DeliveryGuarantee.EXACTLY_ONCE);
    }

    public static void balances(Kafka k) {
        k.write(
                k.read("payments")
                        .keyBy(e -> e.usr)
                        .reduce(StatefulJobs::add)
                        .name("Balance")
                        .map(Service.each(2000))
                        .name("Check"),
                "Ledger",
                DeliveryGuarantee.AT_LEAST_ONCE);
    }

    public static void sales(Kafka k) {
        k.write(
                k.read("orders")
                        .keyBy(e -> e.item)
                        .reduce(StatefulJobs::add)
                        .name("Sales")
                        .map(Service.each(1800))
                        .name("Price"),
                "Prices",
                DeliveryGuarantee.AT_LEAST_ONCE);
    }

    /** Keeps the newer event's time, by which the service tells whether the job has caught up. */
    private static Event add(Event total, Event next) {
        next.amount += total.amount;
        return next;
    }
}
