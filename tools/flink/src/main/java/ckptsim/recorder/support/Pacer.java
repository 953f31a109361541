package ckptsim.recorder.support;

import java.io.Serializable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Spends time by sleeping. An oversleep is credited, so the mean cost is exact. */
public final class Pacer implements Serializable {
    private final long shortestSleep;
    private long owed;

    public Pacer(int shortestSleepMillis) {
        shortestSleep = TimeUnit.MILLISECONDS.toNanos(shortestSleepMillis);
    }

    public void spend(long nanos) {
        owed += nanos;
        while (owed >= shortestSleep && !Thread.currentThread().isInterrupted()) {
            long start = System.nanoTime();
            LockSupport.parkNanos(owed);
            owed -= System.nanoTime() - start;
        }
    }
}
