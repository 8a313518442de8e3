import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** The memory and time that it takes to park a million virtual threads, or as many as the argument says. */
public class ParkedThreads {
    public static void main(String[] args) throws Exception {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        CountDownLatch started = new CountDownLatch(count);
        Thread[] threads = new Thread[count];
        long heapBefore = liveHeap();

        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                started.countDown();
                while (true) {
                    LockSupport.park();
                }
            });
        }
        started.await();
        System.out.printf("virtual.start_and_park %d ns%n", (System.nanoTime() - start) / count);
        System.out.printf("virtual.parked_heap %d bytes%n", (liveHeap() - heapBefore) / count);
        System.out.printf("virtual.peak_resident %d MiB%n", peakResidentKiB() / 1024);
        Reference.reachabilityFence(threads);
    }

    static long liveHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    static long peakResidentKiB() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).findFirst().orElseThrow();
    }
}
