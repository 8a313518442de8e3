import java.util.Objects;
import java.util.function.BooleanSupplier;

/** Assertions that throw AssertionError. */
public final class Expect {
    public interface Action {
        void run() throws Throwable;
    }

    private Expect() {}

    public static void that(boolean condition, String what) {
        if (!condition) {
            throw new AssertionError(what);
        }
    }

    public static void equal(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError("expected " + expected + " but got " + actual);
        }
    }

    public static <T extends Throwable> T thrown(Class<T> type, Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            if (type.isInstance(thrown)) {
                return type.cast(thrown);
            }
            throw new AssertionError("expected " + type.getName(), thrown);
        }
        throw new AssertionError("expected " + type.getName() + " but nothing was thrown");
    }

    /** Waits for another thread's work. If it never comes, the runner's time limit fails the test. */
    public static void eventually(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(1);
        }
    }
}
