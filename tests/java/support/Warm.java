import java.util.Objects;
import java.util.function.IntConsumer;

/** Repeats checks until the compiler has had them, and has had them again after their traps. */
public final class Warm {
    private static final int ROUNDS = 4;
    private static final int CALLS_PER_ROUND = 600;

    public static void repeat(IntConsumer check) {
        for (int call = 0; call < ROUNDS * CALLS_PER_ROUND; call++) {
            check.accept(call);
        }
    }

    public static void same(Object expected, Object actual, Object what) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError(what + ": expected " + expected + " but got " + actual);
        }
    }

    /** The class of what the action throws, or null. */
    public static Class<?> thrownBy(Runnable action) {
        try {
            action.run();
            return null;
        } catch (RuntimeException | LinkageError e) {
            return e.getClass();
        }
    }
}
