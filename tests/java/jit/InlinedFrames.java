// options: -Xbatch
import java.util.Arrays;

/** Inlined frames keep their locks, handlers and places in stack traces. */
public class InlinedFrames {
    final Object block = new Object();
    int cleanups;

    synchronized int inner(int[] values, int index) {
        return 100 / values[index];
    }

    int middle(int[] values, int index) {
        synchronized (block) {
            try {
                return inner(values, index);
            } finally {
                cleanups++;
            }
        }
    }

    String outer(int[] values, int index) {
        try {
            return "result " + middle(values, index);
        } catch (ArithmeticException | ArrayIndexOutOfBoundsException e) {
            return e.getMessage() + Arrays.stream(e.getStackTrace()).limit(3).map(StackTraceElement::getMethodName).toList();
        }
    }

    public static void main(String[] args) {
        InlinedFrames frames = new InlinedFrames();
        int[] values = {4, 0};
        // Each stage meets code that was compiled for the ones before.
        String[] expected = {"result 25", "/ by zero[inner, middle, outer]",
                             "Index 2 out of bounds for length 2[inner, middle, outer]"};
        for (int stage = 1; stage <= expected.length + 1; stage++) {
            int kinds = stage;
            Warm.repeat(call -> {
                int before = frames.cleanups;
                int index = call % kinds;
                if (index < expected.length) {
                    Warm.same(expected[index], frames.outer(values, index), "outcome");
                } else {
                    Warm.same(NullPointerException.class, Warm.thrownBy(() -> frames.outer(null, 0)), "uncaught");
                }
                Warm.same(before + 1, frames.cleanups, "finally blocks");
                Warm.same(false, Thread.holdsLock(frames) || Thread.holdsLock(frames.block), "locks held");
            });
        }
    }
}
