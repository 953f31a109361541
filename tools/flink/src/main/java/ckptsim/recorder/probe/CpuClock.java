package ckptsim.recorder.probe;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Samples the processor time of this JVM, and so of its MiniCluster, about every 5 ms. It needs 64-bit Linux. */
public final class CpuClock {
    private static final int CLOCK_PROCESS_CPUTIME_ID = 2;
    private static final int SCHED_RR = 2;
    private static final int THIS_THREAD = 0;

    /** Java's own figure for a process moves in steps of 10 ms. */
    private interface Libc extends Library {
        void clock_gettime(int clock, long[] secondsAndNanos) throws LastErrorException;

        int sched_getscheduler(int thread);

        void sched_setscheduler(int thread, int policy, int[] priority) throws LastErrorException;
    }

    /** Processor time by wall-clock time, both in milliseconds. */
    private final ConcurrentSkipListMap<Long, Double> samples = new ConcurrentSkipListMap<>();

    public static CpuClock start() {
        CpuClock clock = new CpuClock();
        Libc libc = Native.load("c", Libc.class);
        Thread sampler = new Thread(() -> clock.sample(libc));
        sampler.setDaemon(true);
        sampler.start();
        return clock;
    }

    private void sample(Libc libc) {
        if (libc.sched_getscheduler(THIS_THREAD) == SCHED_RR) {
            // Under `chrt -r 1`, this thread must be above Flink's to wake on time.
            libc.sched_setscheduler(THIS_THREAD, SCHED_RR, new int[] {2});
        }
        long[] time = new long[2];
        while (true) {
            libc.clock_gettime(CLOCK_PROCESS_CPUTIME_ID, time);
            samples.put(System.currentTimeMillis(), time[0] * 1e3 + time[1] / 1e6);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
    }

    /** Gives the milliseconds of processor time that were used between two times in the past. */
    long usedBetween(long fromMillis, long toMillis) {
        return Math.round(at(toMillis) - at(fromMillis));
    }

    private double at(long millis) {
        var before = samples.floorEntry(millis);
        var after = samples.higherEntry(millis);
        if (after == null) { // less than one sample ago
            return before.getValue();
        }
        double share = (double) (millis - before.getKey()) / (after.getKey() - before.getKey());
        return before.getValue() + share * (after.getValue() - before.getValue());
    }
}
