import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Threads whose failures become the test's. */
public final class Crew {
    public interface Job {
        void run(int index) throws Throwable;
    }

    private final List<Thread> threads = new ArrayList<>();
    private final ConcurrentLinkedQueue<Throwable> failures = new ConcurrentLinkedQueue<>();

    public static void run(int count, Job job) throws InterruptedException {
        Crew crew = new Crew();
        for (int i = 0; i < count; i++) {
            int index = i;
            crew.start(() -> job.run(index));
        }
        crew.join();
    }

    public Thread start(Expect.Action action) {
        Thread thread = Thread.ofPlatform().daemon().start(() -> {
            try {
                action.run();
            } catch (Throwable failure) {
                failures.add(failure);
            }
        });
        threads.add(thread);
        return thread;
    }

    public void join() throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
        if (!failures.isEmpty()) {
            throw new AssertionError(failures.peek());
        }
    }
}
