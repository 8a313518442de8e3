// options: --add-opens=java.base/jdk.internal.vm=ALL-UNNAMED -Djdk.virtualThreadScheduler.parallelism=1
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A thread dump says which frame holds which lock, and what each thread waits for, on a carrier or off it. */
public class ThreadDumps {
    static final Object TAKEN = new Object();
    static volatile boolean isSpinning;
    static volatile boolean mayEnd;

    final Object block = new Object();

    synchronized void outer(Runnable action) {
        inner(action);
    }

    void inner(Runnable action) {
        synchronized (block) {
            action.run();
        }
    }

    public static void main(String[] args) throws Exception {
        Warm.repeat(round -> new ThreadDumps().outer(() -> Garbage.sink = round));
        for (Thread.Builder builder : List.of(Thread.ofPlatform().daemon(), Thread.ofVirtual())) {
            check(builder, Thread.State.WAITING, "parking to wait for", () -> {
                while (!mayEnd) {
                    LockSupport.park(TAKEN);
                }
            });
            check(builder, Thread.State.WAITING, "waiting on", Probe.task(() -> {
                synchronized (TAKEN) {
                    while (!mayEnd) {
                        TAKEN.wait();
                    }
                }
            }));
            check(builder, Thread.State.BLOCKED, "waiting to lock", () -> {
                synchronized (TAKEN) {
                    Garbage.sink = TAKEN;
                }
            });
        }
        checkCarrier();
    }

    static String decorated(Object object) {
        return "<" + Objects.toIdentityString(object) + ">";
    }

    /** Each of the thread's lines about a lock, after the name of the method that it belongs to. */
    static List<String> lockLinesOf(Thread thread) throws Exception {
        ByteArrayOutputStream dump = new ByteArrayOutputStream();
        var dumpThreads = Class.forName("jdk.internal.vm.ThreadDumper").getDeclaredMethod("dumpThreads", OutputStream.class);
        dumpThreads.setAccessible(true);
        dumpThreads.invoke(null, dump);
        String[] method = {""};
        return dump.toString().lines().dropWhile(line -> !line.startsWith("#" + thread.threadId() + " "))
                .takeWhile(line -> !line.isEmpty()).skip(1).map(String::strip).<String>mapMulti((line, lines) -> {
                    if (line.startsWith("at ")) {
                        method[0] = line.replaceAll(".*\\.([^.]*)\\(.*", "$1");
                    } else {
                        lines.accept(line.startsWith("- locked") ? method[0] + " " + line : line);
                    }
                }).toList();
    }

    List<String> ownLines() {
        return List.of("inner - locked " + decorated(block), "outer - locked " + decorated(this));
    }

    static void check(Thread.Builder builder, Thread.State state, String how, Runnable action) throws Exception {
        ThreadDumps owner = new ThreadDumps();
        mayEnd = false;
        Thread thread;
        synchronized (state == Thread.State.BLOCKED ? TAKEN : new Object()) {
            thread = builder.start(() -> owner.outer(action));
            Expect.eventually(() -> thread.getState() == state);
            List<String> lines = lockLinesOf(thread);
            Expect.equal("- " + how + " " + decorated(TAKEN), lines.getFirst());
            // The monitor that a thread waits in is also listed as locked.
            Expect.equal(owner.ownLines(), lines.subList(how.equals("waiting on") ? 2 : 1, lines.size()));
            if (!thread.isVirtual()) {
                Expect.equal(List.of("inner", "outer"), Stream.of(infoOf(thread).getLockedMonitors())
                        .map(monitor -> monitor.getLockedStackFrame().getMethodName()).toList());
            }
        }
        synchronized (TAKEN) {
            mayEnd = true;
            TAKEN.notify();
        }
        LockSupport.unpark(thread);
        thread.join();
    }

    static ThreadInfo infoOf(Thread thread) {
        return ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread.threadId()}, true, false)[0];
    }

    static void checkCarrier() throws Exception {
        ThreadDumps owner = new ThreadDumps();
        Thread thread = Thread.startVirtualThread(() -> owner.outer(() -> {
            for (isSpinning = true; isSpinning; ) {
                Thread.onSpinWait();
            }
        }));
        Expect.eventually(() -> isSpinning);
        Expect.equal(owner.ownLines(), lockLinesOf(thread));
        Thread carrier = Thread.getAllStackTraces().keySet().stream()
                .filter(each -> thread.toString().endsWith("@" + each.getName())).findFirst().orElseThrow();
        ThreadInfo info = infoOf(carrier);
        Expect.equal(thread.threadId(), info.getLockOwnerId());
        Expect.equal(0, info.getLockedMonitors().length);
        isSpinning = false;
        thread.join();
    }
}
