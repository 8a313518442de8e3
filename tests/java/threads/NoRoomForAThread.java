import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** When addresses run out, whichever of its stacks a thread cannot have, Thread.start throws and the VM goes on. */
public class NoRoomForAThread {
    static void exhaust() throws InterruptedException {
        for (long stackSize = 1 << 30; stackSize >= 256 << 20; ) {
            Thread thread = Thread.ofPlatform().daemon().stackSize(stackSize).unstarted(() -> {
                while (true) {
                    LockSupport.park();
                }
            });
            try {
                thread.start();
                Expect.eventually(() -> thread.getState() == Thread.State.WAITING);
            } catch (OutOfMemoryError error) {
                Expect.that(error.getMessage().startsWith("unable to create native thread"), error.getMessage());
                Expect.that(!thread.isAlive(), "not started");
                stackSize = stackSize * 3 / 4;
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            exhaust();
            Runtime.getRuntime().halt(42);
        }
        Process child = new ProcessBuilder("sh", "-c", "ulimit -v 6000000; exec \"$@\"", "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xint", "-Xmx32m",
                "-cp", System.getProperty("java.class.path"), "NoRoomForAThread", "child").inheritIO().start();
        Expect.equal(42, child.waitFor());
    }
}
