import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Brings about collections by allocating, so that they are young ones where possible. */
public final class Garbage {
    static volatile Object sink;

    private Garbage() {}

    public static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            count += collector.getCollectionCount();
        }
        return count;
    }

    public static void collect(int times) {
        for (long goal = collections() + times; collections() < goal; ) {
            for (int i = 0; i < 256; i++) {
                sink = new byte[4096];
            }
        }
    }
}
