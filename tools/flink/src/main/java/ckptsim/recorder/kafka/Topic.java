package ckptsim.recorder.kafka;

import ckptsim.recorder.shared.Event;
import ckptsim.recorder.shared.TopicShape;
import ckptsim.recorder.support.Json;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A Kafka topic of events in JSON: first its backlog, then each partition at its rate. */
final class Topic {
    private final String name;
    private final TopicShape shape;
    private final long[] sent;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Thread feeder = new Thread(this::feed);
    private volatile boolean open = true;

    Topic(Broker broker, String name, TopicShape shape) throws Exception {
        this.name = name;
        this.shape = shape;
        sent = new long[shape.rates().length];
        broker.createTopic(name, sent.length);
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.address, "linger.ms", 20, "batch.size", 262_144),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        sendUntil(shape.backlogSeconds(), System.currentTimeMillis());
        producer.flush();
    }

    void start() {
        feeder.start();
    }

    private void feed() {
        try {
            for (long start = System.currentTimeMillis(); open; TimeUnit.MILLISECONDS.sleep(100)) {
                long now = System.currentTimeMillis();
                sendUntil(shape.backlogSeconds() + (now - start) / 1000.0, now);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sends what is due once the topic is so many seconds old, which it is at the time `now`. */
    private void sendUntil(double seconds, long now) throws IOException {
        for (int p = 0; p < sent.length; p++) {
            for (double rate = shape.rates()[p]; sent[p] < seconds * rate; sent[p]++) {
                long millis = now - (long) (1000 * (seconds - sent[p] / rate));
                byte[] event = Json.MAPPER.writeValueAsBytes(Event.of(sent[p] * sent.length + p, millis, shape));
                producer.send(new ProducerRecord<>(name, p, millis, null, event));
            }
        }
    }

    void stop() throws InterruptedException {
        open = false;
        feeder.join();
        producer.close();
    }
}
