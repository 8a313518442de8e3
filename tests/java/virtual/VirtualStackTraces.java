import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A virtual thread's trace has only its own frames, mounted or not, and its carrier's has none of them. */
public class VirtualStackTraces {
    static final Object LOCK = new Object();
    static volatile String stage = "new";
    static List<List<String>> ownTraces;

    public static void main(String[] args) throws Exception {
        Thread thread;
        synchronized (LOCK) {
            thread = Thread.ofVirtual().start(Probe.task(VirtualStackTraces::body));
            Expect.eventually(() -> stage.equals("spinning"));
            checkTrace("body", names(thread.getStackTrace()));
            ownTraces.forEach(trace -> checkTrace("body", trace));
            List<String> carried = Thread.getAllStackTraces().values().stream().map(VirtualStackTraces::names)
                    .filter(trace -> trace.contains("runContinuation")).findFirst().orElseThrow();
            Expect.equal(List.of("run", "runContinuation"), carried.subList(0, 2));

            stage = "parking";
            checkUnmounted(thread, Thread.State.WAITING, "park");
            stage = "locking";
            LockSupport.unpark(thread);
            checkUnmounted(thread, Thread.State.BLOCKED, "body");
        }
        checkUnmounted(thread, Thread.State.WAITING, "wait0");
        synchronized (LOCK) {
            LOCK.notify();
        }
        thread.join();
        Expect.equal(0, thread.getStackTrace().length);
    }

    static void body() throws InterruptedException {
        ownTraces = List.of(names(new Throwable().getStackTrace()), StackWalker.getInstance().walk(
                frames -> frames.map(StackWalker.StackFrame::getMethodName).toList()));
        for (stage = "spinning"; stage == "spinning"; ) {
            // Stays mounted.
        }
        while (stage == "parking") {
            LockSupport.park();
        }
        synchronized (LOCK) {
            LOCK.wait();
        }
    }

    static List<String> names(StackTraceElement[] trace) {
        return Stream.of(trace).map(StackTraceElement::getMethodName).toList();
    }

    static void checkTrace(String top, List<String> trace) {
        Expect.equal(top, trace.getFirst());
        Expect.that(trace.contains("body") && !trace.contains("runContinuation"), "only its own frames: " + trace);
        Expect.equal("run", trace.getLast());
    }

    static void checkUnmounted(Thread thread, Thread.State state, String top) throws InterruptedException {
        Expect.eventually(() -> thread.getState() == state && !thread.toString().contains("@"));
        checkTrace(top, names(thread.getStackTrace()));
    }
}
