package ckptsim.recorder.shared;

import java.util.SplittableRandom;

/** A shop's event. Its text varies in length, and its user follows a power law. */
public final class Event {
    private static final String LETTERS = "the quick brown fox jumps over the lazy dog ".repeat(400);

    public long id;
    public long usr;
    public long item;
    public double amount;
    public String text;
    public long millis;

    public static Event of(long id, long millis, TopicShape shape) {
        SplittableRandom random = new SplittableRandom(id * 31 + shape.users());
        Event e = new Event();
        e.id = id;
        e.millis = millis;
        e.usr = (long) (shape.users() * Math.pow(random.nextDouble(), shape.skew()));
        e.item = random.nextLong(shape.items());
        e.amount = random.nextInt(10_000) / 100.0;
        e.text = LETTERS.substring(0, (int)
                Math.min(LETTERS.length(), shape.text() * Math.exp(random.nextGaussian() * 0.6 - 0.18)));
        return e;
    }
}
