// options: -Xmx64m
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;

/** Each strength of reference, under young collections and under full ones. */
public class ReferenceStrengths {
    static volatile Object resurrected;
    static final AtomicInteger finalized = new AtomicInteger();

    static class Phoenix implements Cloneable {
        final String contents = new StringBuilder("in").append("tact").toString();

        @Override
        @SuppressWarnings("removal")
        protected void finalize() {
            resurrected = this;
            finalized.incrementAndGet();
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static void weakAndSoft(Runnable collect) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new Object();
        WeakReference<Object> toKept = new WeakReference<>(kept, queue);
        WeakReference<Object> toLost = new WeakReference<>(new Object(), queue);
        SoftReference<Object> soft = new SoftReference<>(new Object(), queue);
        WeakReference<Object> toSoftlyHeld = new WeakReference<>(soft.get(), queue);
        collect.run();
        Expect.that(queue.remove() == toLost && toLost.get() == null, "an unreachable referent is cleared");
        Expect.that(toKept.get() == kept, "a reachable referent is followed");
        Expect.that(soft.get() != null && toSoftlyHeld.get() == soft.get(), "a fresh soft referent stays");
        Expect.equal(null, queue.poll());
    }

    static void finalization(Runnable collect) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        int before = finalized.get();
        resurrected = new Phoenix();
        WeakReference<Object> weak = new WeakReference<>(resurrected);
        PhantomReference<Object> phantom = new PhantomReference<>(resurrected, queue);
        resurrected = null;
        collect.run();
        Expect.eventually(() -> finalized.get() == before + 1);
        Expect.that(weak.get() == null, "weak references are cleared before finalisation");
        Expect.that(phantom.refersTo(resurrected), "phantom references are cleared after it");
        Expect.equal("intact", ((Phoenix) resurrected).contents);
        resurrected = null;
        while (queue.remove(10) == null) {
            System.gc();
        }
        Expect.that(phantom.refersTo(null), "cleared");
        Expect.equal(before + 1, finalized.get());
    }

    static void clonesAreFinalized() throws Exception {
        int before = finalized.get();
        Phoenix original = new Phoenix();
        original.copy();
        System.gc();
        Expect.eventually(() -> finalized.get() == before + 1);
        Reference.reachabilityFence(original);
    }

    public static void main(String[] arguments) throws Exception {
        Garbage.collect(2);
        for (Runnable collect : new Runnable[] {() -> Garbage.collect(2), System::gc}) {
            weakAndSoft(collect);
            finalization(collect);
        }
        clonesAreFinalized();
    }
}
