// options: --add-opens=java.base/java.lang=ALL-UNNAMED -Djdk.virtualThreadScheduler.maxPoolSize=2
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads that block on monitors or wait in them give up their carriers, and keep their locks. */
public class UnmountedWaiters {
    static final int MORE_THAN_CARRIERS = 8;

    private int count;
    private int tokens = 2;

    /** A started thread, whose `join` passes on what it threw. */
    record Task(Thread thread, FutureTask<Void> result) {
        static Task start(Thread.Builder builder, Expect.Action action) {
            FutureTask<Void> result = new FutureTask<>(Probe.task(action::run), null);
            return new Task(builder.start(result), result);
        }

        static Task virtual(Expect.Action action) {
            return start(Thread.ofVirtual(), action);
        }

        Task await(Thread.State state) throws InterruptedException {
            Expect.eventually(() -> thread.getState() == state);
            return this;
        }

        void join() throws Exception {
            result.get();
        }
    }

    public static void main(String[] args) throws Exception {
        new UnmountedWaiters().blockOnEntry();
        new UnmountedWaiters().contendAtRandom();
        new UnmountedWaiters().blockOnEntry();
        keepManyLocksWhileParked();
        endWaitsInEveryWay();
        doNotInheritTheCarriersLocks();
    }

    static void joinAll(List<Task> tasks) throws Exception {
        for (Task task : tasks) {
            task.join();
        }
    }

    synchronized void addInMethod(int[] amount) {
        count += amount[0];
    }

    void addInBlock(int[] amount) {
        synchronized (this) {
            count += amount[0];
        }
    }

    void blockOnEntry() throws Exception {
        List<Task> tasks = new ArrayList<>();
        synchronized (this) {
            for (int i = 0; i < MORE_THAN_CARRIERS; i++) {
                tasks.add(Task.virtual(() -> addInMethod(new int[] {1})).await(Thread.State.BLOCKED));
                tasks.add(Task.virtual(() -> addInBlock(new int[] {100})).await(Thread.State.BLOCKED));
            }
            Garbage.collect(1);
            System.gc();
            Expect.equal(0, count);
        }
        joinAll(tasks);
        Expect.equal(101 * MORE_THAN_CARRIERS, count);
    }

    synchronized void takeToken(long timeout) throws InterruptedException {
        while (tokens == 0) {
            wait(timeout);
        }
        tokens--;
    }

    synchronized void giveToken() {
        tokens++;
        notify();
    }

    void contendAtRandom() throws Exception {
        int threads = 12;
        int rounds = 500;
        List<Task> tasks = new ArrayList<>();
        for (int seed = 0; seed < threads; seed++) {
            Random random = new Random(seed);
            tasks.add(Task.start(seed % 4 == 0 ? Thread.ofPlatform() : Thread.ofVirtual(), () -> {
                for (int round = 0; round < rounds; round++) {
                    takeToken(random.nextInt(2));
                    addInMethod(new int[] {1});
                    synchronized (this) {
                        int before = count;
                        if (random.nextInt(4) == 0) {
                            Thread.yield();
                        }
                        count = before + 1;
                    }
                    addInBlock(new int[] {1});
                    giveToken();
                }
            }));
        }
        joinAll(tasks);
        Expect.equal(3 * threads * rounds, count);
    }

    static void lockAll(Object[] locks, int first, Expect.Action action) throws Throwable {
        if (first == locks.length) {
            action.run();
            return;
        }
        synchronized (locks[first]) {
            synchronized (locks[first]) {
                lockAll(locks, first + 1, action);
            }
            Expect.that(Thread.holdsLock(locks[first]), "a recursive lock is still held");
        }
        Expect.that(!Thread.holdsLock(locks[first]), "it is released");
    }

    static void keepManyLocksWhileParked() throws Exception {
        Object[] locks = new Object[20];
        Arrays.setAll(locks, index -> new Object());
        boolean[] mayGoOn = {false};
        Task owner = Task.virtual(() -> lockAll(locks, 0, () -> {
            while (!mayGoOn[0]) {
                LockSupport.park();
            }
        })).await(Thread.State.WAITING);
        List<Task> tasks = new ArrayList<>(List.of(owner));
        for (Object lock : locks) {
            tasks.add(Task.virtual(() -> {
                Expect.that(!Thread.holdsLock(lock), "a lock does not stay with the carrier");
                synchronized (lock) {
                    Expect.that(mayGoOn[0], "the owner has finished");
                }
            }).await(Thread.State.BLOCKED));
        }
        System.gc();
        mayGoOn[0] = true;
        LockSupport.unpark(owner.thread());
        joinAll(tasks);
    }

    static void endWaitsInEveryWay() throws Exception {
        Object[] lock = {new Object()};
        Task notified = Task.virtual(() -> lockAll(lock, 0, lock[0]::wait)).await(Thread.State.WAITING);
        Task interrupted = Task.virtual(() -> lockAll(lock, 0, () -> {
            StackTraceElement top = Expect.thrown(InterruptedException.class, lock[0]::wait).getStackTrace()[0];
            Expect.equal("wait0", top.getMethodName());
            Expect.that(!Thread.interrupted(), "the exception clears the status");
        })).await(Thread.State.WAITING);
        Task.virtual(() -> lockAll(lock, 0, () -> lock[0].wait(5))).join();
        System.gc();
        synchronized (lock[0]) {
            interrupted.thread().interrupt();
            interrupted.await(Thread.State.BLOCKED);
        }
        interrupted.join();
        synchronized (lock[0]) {
            lock[0].notify();
            Expect.equal(Thread.State.BLOCKED, notified.thread().getState());
        }
        notified.join();
    }

    /** HotSpot differs: it passes the carrier's uncontended locks on. */
    static void doNotInheritTheCarriersLocks() throws Exception {
        Constructor<?> builder =
                Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder").getDeclaredConstructor(Executor.class);
        builder.setAccessible(true);
        Executor onTheCaller = Runnable::run;
        Object lock = new Object();
        synchronized (lock) {
            Task.start((Thread.Builder) builder.newInstance(onTheCaller),
                    () -> Expect.that(!Thread.holdsLock(lock), "the lock is the carrier's")).join();
            Expect.that(Thread.holdsLock(lock), "the carrier still has it");
        }
    }
}
