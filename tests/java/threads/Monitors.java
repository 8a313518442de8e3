import java.util.ArrayDeque;
import java.util.SplittableRandom;

/** Mutual exclusion through every form of a lock, while collections move, and deflate, the locked objects. */
public class Monitors {
    static final class Counter {
        int value;
    }

    /** Deeper than the lock stack, and with a lock entered again after others. */
    static void nest(Object[] locks, SplittableRandom random, int depth) {
        if (depth == 0) {
            Garbage.sink = new byte[20_000];
            return;
        }
        Object lock = locks[random.nextInt(locks.length)];
        boolean wasHeld = Thread.holdsLock(lock);
        synchronized (lock) {
            nest(locks, random, depth - 1);
            Expect.that(Thread.holdsLock(lock), "held inside");
        }
        Expect.equal(wasHeld, Thread.holdsLock(lock));
    }

    static void nesting() {
        SplittableRandom random = new SplittableRandom(5);
        for (int round = 0; round < 1000; round++) {
            Object[] locks = new Object[1 + random.nextInt(40)];
            java.util.Arrays.setAll(locks, index -> new Object());
            nest(locks, random, 50);
        }
    }

    static void contention() throws InterruptedException {
        Counter[] counters = {new Counter(), new Counter(), new Counter()};
        Crew.run(6, index -> {
            for (int i = 0; i < 30_000; i++) {
                Counter counter = counters[i % counters.length];
                synchronized (counter) {
                    int value = counter.value;
                    Garbage.sink = new byte[200];
                    if (i % 500 == index) {
                        Thread.yield();
                    }
                    synchronized (counter) {
                        counter.value = value + 1;
                    }
                }
            }
        });
        for (Counter counter : counters) {
            Expect.equal(60_000, counter.value);
        }
    }

    static void producersAndConsumers() throws InterruptedException {
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        Counter total = new Counter();
        Crew.run(6, index -> {
            boolean produces = index % 2 == 0;
            for (int i = 0; i < 2000; i++) {
                synchronized (queue) {
                    while (queue.size() == (produces ? 2 : 0)) {
                        queue.wait(index < 2 ? 1 : 0);
                    }
                    if (produces) {
                        queue.add(new int[500]);
                    } else {
                        total.value += queue.remove().length;
                    }
                    queue.notifyAll();
                }
            }
        });
        Expect.equal(3 * 2000 * 500, total.value);
    }

    static void misuse() {
        Object lock = new Object();
        Expect.thrown(IllegalMonitorStateException.class, lock::wait);
        Expect.thrown(IllegalMonitorStateException.class, lock::notify);
        synchronized (lock) {
            Expect.thrown(IllegalArgumentException.class, () -> lock.wait(-1));
        }
    }

    public static void main(String[] arguments) throws Exception {
        nesting();
        contention();
        producersAndConsumers();
        misuse();
    }
}
