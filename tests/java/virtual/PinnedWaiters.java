// options: -Xmx32m -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1

/**
 * A virtual thread that cannot unmount blocks its carrier, and is not kept waiting by those that need one.
 * HotSpot does not finish this program.
 */
public class PinnedWaiters {
    static final Object LOCK = new Object();
    static volatile boolean isNotified;
    static volatile boolean isDeep;
    static volatile boolean isHeapFull;
    static volatile int entries;
    static Object[] ballast;

    static class EntersWhileInitializing {
        static {
            enter();
            await();
        }
    }

    static void enter() {
        synchronized (LOCK) {
            entries++;
        }
    }

    static void await() {
        synchronized (LOCK) {
            while (!isNotified) {
                try {
                    LOCK.wait();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        }
    }

    static Thread start(Runnable action, Thread.State state) throws InterruptedException {
        Thread thread = Thread.startVirtualThread(action);
        Expect.eventually(() -> thread.getState() == state);
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        passesUnmountedThreads();
        blocksWhenItsFramesDoNotFit();
        Expect.equal(3, entries);
    }

    static void passesUnmountedThreads() throws InterruptedException {
        Thread waiting = start(PinnedWaiters::await, Thread.State.WAITING);
        Thread blocked;
        Thread pinned;
        synchronized (LOCK) {
            blocked = start(PinnedWaiters::enter, Thread.State.BLOCKED);
            pinned = start(EntersWhileInitializing::new, Thread.State.BLOCKED);
        }
        Expect.eventually(() -> pinned.getState() == Thread.State.WAITING);
        synchronized (LOCK) {
            isNotified = true;
            LOCK.notifyAll();
        }
        pinned.join();
        blocked.join();
        waiting.join();
    }

    static void enterWhenHeapIsFull(int depth) {
        if (depth > 0) {
            enterWhenHeapIsFull(depth - 1);
            return;
        }
        for (isDeep = true; !isHeapFull; ) {
            Thread.onSpinWait();
        }
        enter();
    }

    static void blocksWhenItsFramesDoNotFit() throws InterruptedException {
        Thread thread;
        synchronized (LOCK) {
            thread = Thread.startVirtualThread(() -> enterWhenHeapIsFull(5_000));
            Expect.eventually(() -> isDeep);
            Thread.yield(); // Links the call while there is memory.
            try {
                for (;;) {
                    ballast = new Object[] {ballast, new long[1000]};
                }
            } catch (OutOfMemoryError e) {
                isHeapFull = true;
            }
            while (thread.getState() != Thread.State.BLOCKED) {
                Thread.yield();
            }
            ballast = null;
        }
        thread.join();
    }
}
