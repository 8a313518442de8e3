import java.util.concurrent.locks.LockSupport;

/** The time that it takes for one virtual thread to make way for another, on a single carrier. */
public class ThreadSwitches {
    static final int TURNS = 100_000;
    static final int TRIALS = 7;

    /** What one of two threads does to take its turns. */
    interface Player {
        void play(ThreadSwitches game, int me) throws InterruptedException;
    }

    private final Thread[] threads = new Thread[2];
    private volatile int turn;

    public static void main(String[] args) throws InterruptedException {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "1");
        measure("yield", (game, me) -> yieldAtDepth(0));
        measure("yield_under_100_frames", (game, me) -> yieldAtDepth(100));
        measure("park", ThreadSwitches::takeTurnsByParking);
        measure("wait", ThreadSwitches::takeTurnsByWaiting);
    }

    static void measure(String name, Player player) throws InterruptedException {
        long best = Long.MAX_VALUE;
        for (int trial = 0; trial < TRIALS; trial++) {
            best = Math.min(best, new ThreadSwitches().time(player));
        }
        System.out.printf("virtual.%s %d ns%n", name, best / (2 * TURNS));
    }

    long time(Player player) throws InterruptedException {
        for (int i = 0; i < threads.length; i++) {
            int me = i;
            threads[me] = Thread.ofVirtual().unstarted(() -> {
                try {
                    player.play(this, me);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
        }
        long start = System.nanoTime();
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return System.nanoTime() - start;
    }

    static void yieldAtDepth(int depth) {
        if (depth > 0) {
            yieldAtDepth(depth - 1);
            return;
        }
        for (int i = 0; i < TURNS; i++) {
            Thread.yield();
        }
    }

    void takeTurnsByParking(int me) {
        for (int i = 0; i < TURNS; i++) {
            while (turn != me) {
                LockSupport.park();
            }
            turn = 1 - me;
            LockSupport.unpark(threads[1 - me]);
        }
    }

    synchronized void takeTurnsByWaiting(int me) throws InterruptedException {
        for (int i = 0; i < TURNS; i++) {
            while (turn != me) {
                wait();
            }
            turn = 1 - me;
            notify();
        }
    }
}
