// options: -XX:MaxMetaspaceSize=200m
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.ArrayList;
import java.util.List;

/** The pool tells its limit, and its peak outlasts the classes that made it. */
public class MetaspacePool {
    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(candidate -> candidate.getName().equals("Metaspace")).findFirst().orElseThrow();
        Expect.equal(200L << 20, pool.getUsage().getMax());

        List<Class<?>> copies = new ArrayList<>();
        try (InputStream file = MetaspacePool.class.getResourceAsStream("MetaspacePool.class")) {
            byte[] classFile = file.readAllBytes();
            while (copies.size() < 500) {
                copies.add(new ByteLoader().define(classFile));
            }
        }
        long full = pool.getUsage().getUsed();
        copies.clear();
        Expect.eventually(() -> {
            System.gc();
            return pool.getUsage().getUsed() < full;
        });
        Expect.that(pool.getPeakUsage().getUsed() >= full, "the peak is remembered");
        pool.resetPeakUsage();
        Expect.that(pool.getPeakUsage().getUsed() < full, "the peak is forgotten");
    }
}
