// options: -Xbatch
import java.util.concurrent.atomic.AtomicInteger;

/** Only an object whose Object.<init> has completed is finalised, once, in every tier. */
public class FinalizationNeedsConstruction {
    static final AtomicInteger FINALIZED = new AtomicInteger();
    static volatile boolean sawUnconstructed;
    static int constructed;

    static class Base {
        Base(int checked) {}
    }

    static class Guarded extends Base {
        final boolean isConstructed;

        Guarded(int divisor) {
            super(1 / divisor);
            isConstructed = true;
        }

        @Override
        @SuppressWarnings("removal")
        protected void finalize() {
            sawUnconstructed |= !isConstructed;
            FINALIZED.incrementAndGet();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Warm.repeat(call -> new Base(call));
        Warm.repeat(call -> constructed += Warm.thrownBy(() -> new Guarded(call % 3)) == null ? 1 : 0);
        Probe.collectUntil("the constructed objects are finalised", () -> FINALIZED.get() >= constructed);
        Warm.same(false, sawUnconstructed, "an object without a constructor was finalised");
        Warm.same(constructed, FINALIZED.get(), "finalisations");
    }
}
