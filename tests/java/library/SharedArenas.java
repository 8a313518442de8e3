import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.CountDownLatch;

/** Closing a shared arena stops its readers with an exception before the memory goes. */
public class SharedArenas {
    /** Large enough that the C library unmaps it, so that a late read would crash. */
    private static final long SIZE = 64 << 20;

    static long sink;

    static void readUntilClosed(MemorySegment segment, CountDownLatch busy) {
        for (int round = 0; ; round++) {
            long sum = 0;
            for (int i = 0; i < 1000; i++) {
                sum += segment.getAtIndex(ValueLayout.JAVA_INT, i);
            }
            sink = sum;
            if (round == 100) {
                busy.countDown();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (int round = 0; round < 5; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(SIZE);
            CountDownLatch busy = new CountDownLatch(1);
            Thread reader = Thread.ofPlatform().start(Probe.task(() -> Probe.check(
                    Probe.thrownBy(() -> readUntilClosed(segment, busy)) instanceof IllegalStateException,
                    "the reader learns that the arena is closed")));
            busy.await();
            arena.close();
            reader.join();
        }
    }
}
