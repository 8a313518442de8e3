import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Stack traces of throwables and threads, StackWalker, and who the caller is. */
public class StackTraces {
    static class Special extends RuntimeException {
        @Override
        public Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    static class Maker {
        final Throwable made = new Special();
    }

    static class Callee {
        static Class<?> caller() {
            return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass();
        }
    }

    static List<String> methods(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(StackTraceElement::getMethodName).toList();
    }

    static <T> T atDepth(int depth, Supplier<T> action) {
        return depth == 0 ? action.get() : atDepth(depth - 1, action);
    }

    static void throwables() {
        StackTraceElement[] trace = new Maker().made.getStackTrace();
        Probe.show("from a constructor", Arrays.toString(trace));
        Probe.show("through a lambda", methods(atDepth(1, Throwable::new).getStackTrace()));
        Probe.show("longest", atDepth(1100, Throwable::new).getStackTrace().length);
        StackTraceElement top = Probe.thrownBy(() -> new Object().notify()).getStackTrace()[0];
        Probe.show("native", List.of(top, top.getLineNumber(), top.getModuleName()));
        Probe.show("loader", trace[0].getClassLoaderName());
    }

    static void blocked(CountDownLatch release) throws InterruptedException {
        release.await();
    }

    static void threads() throws InterruptedException {
        CountDownLatch release = new CountDownLatch(1);
        Thread other = new Thread(Probe.task(() -> blocked(release)));
        Probe.show("not started", other.getStackTrace().length);
        other.start();
        Probe.await("the thread parks", () -> other.getState() == Thread.State.WAITING
                && methods(other.getStackTrace()).containsAll(List.of("park", "blocked")));
        Probe.show("among all threads", methods(Thread.getAllStackTraces().get(other)).contains("blocked"));
        release.countDown();
        other.join();
        Probe.show("ended", other.getStackTrace().length);
    }

    static long frameCount(Option... options) {
        return StackWalker.getInstance(Set.of(options)).walk(Stream::count);
    }

    static void walker(int unused) throws Throwable {
        StackFrame top = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).walk(Stream::findFirst).get();
        Probe.show("top", List.of(top, top.getDescriptor(), top.getDeclaringClass(), top.getByteCodeIndex()));
        Probe.show("many batches", atDepth(300, () -> frameCount()));
        Probe.show("classes only", atDepth(300, () -> frameCount(Option.DROP_METHOD_INFO)));
        Probe.show("hidden frames", atDepth(300, () -> frameCount(Option.SHOW_HIDDEN_FRAMES)));
        Probe.show("no class without the option",
                Probe.outcome(() -> StackWalker.getInstance().walk(Stream::findFirst).get().getDeclaringClass()));
        Probe.show("after the walk", Probe.outcome(() -> StackWalker.getInstance().walk(frames -> frames).count()));
    }

    static void callers() throws Throwable {
        Probe.show("direct", Callee.caller());
        Probe.show("reflective", Callee.class.getDeclaredMethod("caller").invoke(null));
        Probe.show("by handle",
                MethodHandles.lookup().findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());
        Object lookup = MethodHandles.class.getMethod("lookup").invoke(null);
        Probe.show("caller-sensitive", ((MethodHandles.Lookup) lookup).lookupClass());
    }

    public static void main(String[] args) throws Throwable {
        throwables();
        threads();
        walker(0);
        callers();
    }
}
