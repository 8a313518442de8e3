import java.lang.Thread.State;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** Each way of blocking shows its state, and ends as the specification says. */
public class StatesAndInterrupts {
    static final long FOREVER = Long.MAX_VALUE;

    static void interruptible(State state, Expect.Action block) throws InterruptedException {
        Crew crew = new Crew();
        Thread thread = crew.start(() -> {
            Expect.thrown(InterruptedException.class, block);
            Expect.that(!Thread.interrupted(), "throwing clears the status");
            Thread.currentThread().interrupt();
            Expect.thrown(InterruptedException.class, block);
        });
        Expect.eventually(() -> thread.getState() == state);
        thread.interrupt();
        crew.join();
        Expect.equal(State.TERMINATED, thread.getState());
        Expect.that(!thread.isAlive(), "ended");
    }

    static void parkUntilInterrupted(Runnable park) throws InterruptedException {
        while (!Thread.interrupted()) {
            park.run();
        }
        throw new InterruptedException();
    }

    static void waitOn(Object lock, long millis) throws InterruptedException {
        synchronized (lock) {
            try {
                lock.wait(millis);
            } finally {
                Expect.that(Thread.holdsLock(lock), "the lock is taken again first");
            }
        }
    }

    static void notifiedThreadIsBlocked() throws InterruptedException {
        Object lock = new Object();
        Crew crew = new Crew();
        Thread waiter = crew.start(() -> waitOn(lock, 0));
        Expect.eventually(() -> waiter.getState() == State.WAITING);
        synchronized (lock) {
            lock.notify();
            Expect.eventually(() -> waiter.getState() == State.BLOCKED);
            Thread contender = crew.start(() -> waitOn(lock, 1));
            Expect.eventually(() -> contender.getState() == State.BLOCKED);
            System.gc();
        }
        crew.join();
    }

    static void uncaughtException() throws InterruptedException {
        AtomicReference<Throwable> seen = new AtomicReference<>();
        Error error = new Error();
        Thread.ofPlatform().uncaughtExceptionHandler((thread, thrown) -> seen.set(thrown)).start(() -> {
            throw error;
        }).join();
        Expect.equal(error, seen.get());
    }

    /** The target may end, and be freed, at any moment. */
    static void signalsRaceWithExit() throws InterruptedException {
        for (int i = 0; i < 300; i++) {
            Thread thread = Thread.ofPlatform().start(() -> Garbage.sink = new byte[50_000]);
            while (thread.isAlive()) {
                LockSupport.unpark(thread);
                thread.interrupt();
                thread.getStackTrace();
            }
            Expect.equal(State.TERMINATED, thread.getState());
        }
    }

    public static void main(String[] arguments) throws Exception {
        interruptible(State.TIMED_WAITING, () -> Thread.sleep(FOREVER));
        interruptible(State.WAITING, () -> waitOn(new Object(), 0));
        interruptible(State.TIMED_WAITING, () -> waitOn(new Object(), FOREVER));
        interruptible(State.WAITING, () -> parkUntilInterrupted(LockSupport::park));
        interruptible(State.TIMED_WAITING, () -> parkUntilInterrupted(() -> LockSupport.parkNanos(FOREVER)));
        interruptible(State.TIMED_WAITING, () -> parkUntilInterrupted(() -> LockSupport.parkUntil(FOREVER)));
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        notifiedThreadIsBlocked();
        uncaughtException();
        signalsRaceWithExit();
    }
}
