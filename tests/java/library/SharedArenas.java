// options: -Xbatch
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Closing a shared arena stops its readers with an exception before the memory goes. */
public class SharedArenas {
    /** Large enough that the C library unmaps it, so that a late read would crash. */
    private static final long SIZE = 64 << 20;

    /** Nothing in the loop writes to memory, so a compiler may check the arena only once. */
    static void readUntilClosed(MemorySegment segment) {
        for (int i = 0; segment.get(ValueLayout.JAVA_BYTE, i & 0xffff) == 0; ) {
            i++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        for (int round = 0; round < 5; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(SIZE);
            Thread reader = Thread.ofPlatform().start(Probe.task(() -> Probe.check(
                    Probe.thrownBy(() -> readUntilClosed(segment)) instanceof IllegalStateException,
                    "the reader learns that the arena is closed")));
            Thread.sleep(150);
            arena.close();
            reader.join();
        }
    }
}
