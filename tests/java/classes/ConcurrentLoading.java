import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Threads that race to load a class get the same one, and only a loader that is not parallel-capable is locked. */
public class ConcurrentLoading {
    static final int THREADS = 4;
    static final List<String> BOOT_CLASSES = List.of("java.util.concurrent.ConcurrentSkipListMap", "java.util.concurrent.Phaser",
            "[[Ljava.util.concurrent.Exchanger;", "javax.crypto.Cipher", "java.time.chrono.HijrahDate", "java.util.logging.Level");

    static class Serial extends ClassLoader {
        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            throw new ClassNotFoundException("locked: " + Thread.holdsLock(this));
        }
    }

    static class Parallel extends ClassLoader {
        static {
            registerAsParallelCapable();
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            throw new ClassNotFoundException("locked: " + Thread.holdsLock(this));
        }
    }

    static class Liar extends ClassLoader {
        @Override
        public Class<?> loadClass(String name) {
            return String.class;
        }
    }

    static long distinctResults(Callable<Object> task) throws InterruptedException {
        CyclicBarrier start = new CyclicBarrier(THREADS);
        Callable<Object> racer = () -> {
            start.await();
            return task.call();
        };
        try (var pool = Executors.newFixedThreadPool(THREADS)) {
            return pool.invokeAll(IntStream.range(0, THREADS).mapToObj(index -> racer).toList()).stream().map(Future::resultNow).distinct().count();
        }
    }

    public static void main(String[] args) {
        for (String name : BOOT_CLASSES) {
            Outcome.show(name, () -> distinctResults(() -> Class.forName(name, false, null)));
        }
        Forge forge = new Forge().add("A", 0, "Object").add("B", 0, "A");
        Outcome.show("user class", () -> distinctResults(() -> Class.forName("[LB;", true, forge)));
        Outcome.show("serial loader", () -> Class.forName("A", false, new Serial()));
        Outcome.show("parallel loader", () -> Class.forName("A", false, new Parallel()));
        Outcome.show("class of another name", () -> Class.forName("A", false, new Liar()));
    }
}
