import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.util.ArrayList;
import java.util.List;

/** Each locked monitor names the frame that took it, whether that is interpreted, compiled or inlined. */
public class LockingFrames {
    static final class First {}

    static final class Second {}

    static List<String> locks;

    public static void main(String[] args) {
        LockingFrames self = new LockingFrames();
        First first = new First();
        Second second = new Second();
        for (int round = 0; round < 3000; round++) {
            self.outer(first, second, round % 100 == 0 ? Integer.MAX_VALUE : -1);
            Expect.equal(List.of("Second in inner", "LockingFrames in inner", "First in outer", "LockingFrames in outer"),
                locks);
        }
        self.outer(first, second, 1);
        Expect.that(locks.stream().allMatch(lock -> lock.endsWith("nowhere")), "frames beyond the trace: " + locks);
    }

    synchronized void outer(First first, Second second, int depth) {
        synchronized (first) {
            inner(second, depth);
        }
    }

    void inner(Second second, int depth) {
        synchronized (this) {
            synchronized (second) {
                if (depth >= 0) {
                    look(depth);
                }
            }
        }
    }

    static void look(int depth) {
        long[] ids = {Thread.currentThread().threadId()};
        locks = new ArrayList<>();
        for (MonitorInfo lock : ManagementFactory.getThreadMXBean().getThreadInfo(ids, true, false, depth)[0]
                .getLockedMonitors()) {
            StackTraceElement frame = lock.getLockedStackFrame();
            locks.add(lock.getClassName().replace("LockingFrames$", "") + " in "
                + (frame == null ? "nowhere" : frame.getMethodName()));
        }
    }
}
