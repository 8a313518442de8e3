// options: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** A parked frame, interpreted or compiled, keeps its class loaded until it ends or is abandoned. */
public class ParkedClasses {
    static final ContinuationScope SCOPE = new ContinuationScope("test");

    public static class Guest {
        public static int run(Runnable pause) {
            pause.run();
            return "guest".length();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int calls : new int[] {0, 5_000}) {
            check(calls, true);
            check(calls, false);
        }
    }

    static void callGuest(int warmUpCalls, AtomicReference<WeakReference<ClassLoader>> watched) throws Exception {
        ByteLoader loader = new ByteLoader();
        watched.set(new WeakReference<>(loader));
        var run = loader.define(Probe.classFile("ParkedClasses$Guest")).getMethod("run", Runnable.class);
        for (int call = warmUpCalls; call >= 0; call--) {
            boolean isLast = call == 0;
            Runnable pause = () -> Expect.that(!isLast || Continuation.yield(SCOPE), "it yields");
            Expect.equal(5, run.invoke(null, pause));
        }
    }

    static void check(int warmUpCalls, boolean resumes) {
        AtomicReference<WeakReference<ClassLoader>> watched = new AtomicReference<>();
        Continuation[] holder = {new Continuation(SCOPE, Probe.task(() -> callGuest(warmUpCalls, watched)))};
        holder[0].run();
        System.gc();
        System.gc();
        Expect.that(!watched.get().refersTo(null), "the loader lives");
        if (resumes) {
            holder[0].run();
            Expect.that(holder[0].isDone(), "it has ended");
        } else {
            holder[0] = null;
        }
        Probe.collectUntil("the loader dies", () -> watched.get().refersTo(null));
    }
}
