/** A binding lasts exactly for its scope, even where the stack is too full to undo it. */
public class ScopedValuesAfterOverflow {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();
    static final ScopedValue<String> OUTERMOST = ScopedValue.newInstance();
    static final int ROUNDS = 20;

    static int wrongBindings;

    public static void main(String[] args) throws InterruptedException {
        Thread platform = new Thread(null, ScopedValuesAfterOverflow::overflowRepeatedly, "small", 256 << 10);
        platform.start();
        platform.join();
        Thread.startVirtualThread(ScopedValuesAfterOverflow::overflowRepeatedly).join();
        Expect.equal(0, wrongBindings);
    }

    static void count(boolean isRight) {
        wrongBindings += isRight ? 0 : 1;
    }

    static void overflowRepeatedly() {
        wrongBindings++;
        for (int round = 0; round < ROUNDS; round++) {
            int padding = round;
            ScopedValue.where(OUTERMOST, "bound").run(() -> {
                pad(padding);
                count(OUTERMOST.orElse("lost").equals("bound") && !DEPTH.isBound());
            });
            count(!OUTERMOST.isBound());
        }
        wrongBindings--;
    }

    /** Makes the stack run out at another point of the library's code each time. */
    static void pad(int frames) {
        if (frames > 0) {
            pad(frames - 1);
        } else {
            bindDeeper(0);
        }
    }

    static void bindDeeper(int depth) {
        try {
            ScopedValue.where(DEPTH, depth).run(() -> bindDeeper(DEPTH.get() + 1));
        } catch (StackOverflowError e) {
            count(DEPTH.orElse(-1) == depth - 1);
        }
    }
}
