// options: -XX:MaxMetaspaceSize=24m
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A class stays for as long as anything can still reach it, however indirectly, and no longer. */
public class UnloadingKeepsWhatIsUsed {
    public static class Guest implements Supplier<Object> {
        static final int[] BALLAST = {1, 2, 3};

        @Override
        public Object get() {
            return new Throwable();
        }

        public static int collectWhileRunning() {
            System.gc();
            return BALLAST.length;
        }
    }

    static final byte[] GUEST = read();

    static byte[] read() {
        try (var stream = ClassLoader.getSystemResourceAsStream("UnloadingKeepsWhatIsUsed$Guest.class")) {
            return stream.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    static Class<?> inOwnLoader() {
        return new ClassLoader() {
            final Class<?> guest = defineClass(null, GUEST, 0, GUEST.length);
        }.guest;
    }

    static Class<?> hidden() throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(GUEST, true).lookupClass();
    }

    interface Holder {
        Object of(Class<?> type) throws ReflectiveOperationException;
    }

    static Object held;

    static WeakReference<Class<?>> hold(boolean isHidden, Holder holder) throws ReflectiveOperationException {
        Class<?> type = isHidden ? hidden() : inOwnLoader();
        held = holder.of(type);
        return new WeakReference<>(type);
    }

    static void check(boolean isHidden, String what, Holder holder) throws Exception {
        WeakReference<Class<?>> type = hold(isHidden, holder);
        System.gc();
        Warm.same(false, type.refersTo(null), what + " keeps its class");
        if (held instanceof Throwable) {
            Warm.same("get", ((Throwable) held).getStackTrace()[0].getMethodName(), "the trace");
        }
        held = null;
        Probe.collectUntil("the class of " + what + " goes", () -> type.refersTo(null));
    }

    public static void main(String[] args) throws Exception {
        for (boolean isHidden : new boolean[] {false, true}) {
            check(isHidden, "an instance", type -> type.getConstructor().newInstance());
            check(isHidden, "an array", type -> java.lang.reflect.Array.newInstance(type, 0, 0));
        }
        check(false, "a stack trace", type -> ((Supplier<?>) type.getConstructor().newInstance()).get());
        Warm.same(3, inOwnLoader().getMethod("collectWhileRunning").invoke(null), "a running method");

        // Far more than the limit in all, and then more than the limit at once.
        for (int count = 0; count < 30_000; count++) {
            inOwnLoader();
        }
        List<Class<?>> kept = new ArrayList<>();
        try {
            while (true) {
                kept.add(inOwnLoader());
            }
        } catch (OutOfMemoryError e) {
            kept = null;
            Warm.same("Metaspace", e.getMessage(), "the limit");
        }
        Warm.same(Guest.class.getName(), inOwnLoader().getName(), "defining again");
    }
}
