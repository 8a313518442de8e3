// options: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/**
 * Parked frames of both tiers keep their values through collections, invalidation and a change of thread.
 * The deep stacks are large objects, which HotSpot refuses to park.
 */
public class ParkedFrames {
    static final ContinuationScope SCOPE = new ContinuationScope("test");

    static class Shape {
        int sides() {
            return 3;
        }
    }

    /** Loading it invalidates the code that inlined Shape.sides. */
    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }
    }

    static Shape shape = new Shape();

    public static void main(String[] args) throws Exception {
        Warm.repeat(round -> finish(new Continuation(SCOPE, () -> Expect.equal(9L, hot(2, false)))));
        survivesCollections(10);
        survivesCollections(3_000);
        reusesAnOldChunk(0);
        reusesAnOldChunk(3_000);
        survivesInvalidation();
        passesExceptionsOn();
        diesWhenAbandoned();
        needsRoomToResume();
    }

    static void finish(Continuation continuation) {
        while (!continuation.isDone()) {
            continuation.run();
        }
    }

    static void runElsewhere(Runnable action, long stackSize) throws InterruptedException {
        Throwable[] failure = {null};
        Thread thread = new Thread(null, action, "elsewhere", stackSize);
        thread.setUncaughtExceptionHandler((dying, thrown) -> failure[0] = thrown);
        thread.start();
        thread.join();
        Expect.equal(null, failure[0]);
    }

    /** Yields at the bottom, and returns the sum of the sides that each of its frames sees afterwards. */
    static long hot(int depth, boolean alternates) {
        int[] mine = {depth};
        double half = depth / 2.0;
        long below = 0;
        if (depth == 0) {
            Continuation.yield(SCOPE);
        } else {
            below = alternates && depth % 100 == 5 ? cold(depth - 1) : hot(depth - 1, alternates);
        }
        Garbage.sink = mine;
        Expect.that(mine[0] == depth && half * 2 == depth, "a frame keeps its values");
        return below + shape.sides();
    }

    static long cold(int depth) {
        String mine = "depth " + depth;
        long below = hot(depth, true);
        Expect.equal("depth " + depth, mine);
        return below;
    }

    static void survivesCollections(int depth) throws InterruptedException {
        Continuation continuation = new Continuation(SCOPE, () -> Expect.equal(3L * (depth + 1), hot(depth, true)));
        continuation.run();
        Garbage.collect(2);
        System.gc();
        Garbage.collect(1);
        Expect.that(!continuation.isDone(), "it is parked");
        runElsewhere(continuation::run, 0);
        Expect.that(continuation.isDone(), "it has ended");
    }

    static void holdYoungObjects(int depth) {
        if (depth > 0) {
            holdYoungObjects(depth - 1);
            return;
        }
        for (int round = 0; round < 3; round++) {
            List<Integer> young = new ArrayList<>(List.of(round));
            Continuation.yield(SCOPE);
            Expect.equal(List.of(round), young);
        }
    }

    static void reusesAnOldChunk(int depth) {
        Continuation continuation = new Continuation(SCOPE, () -> holdYoungObjects(depth));
        continuation.run();
        System.gc();
        while (!continuation.isDone()) {
            continuation.run();
            Garbage.collect(2);
        }
    }

    static void survivesInvalidation() throws Exception {
        Continuation continuation = new Continuation(SCOPE, () -> Expect.equal(4L * 21, hot(20, false)));
        continuation.run();
        shape = (Shape) Class.forName("ParkedFrames$Square").getDeclaredConstructor().newInstance();
        Garbage.collect(1);
        runElsewhere(continuation::run, 0);
        Expect.that(continuation.isDone(), "it has ended");
    }

    static void passesExceptionsOn() {
        Continuation continuation = new Continuation(SCOPE, () -> {
            hot(3, false);
            throw new UnsupportedOperationException();
        });
        continuation.run();
        Expect.thrown(UnsupportedOperationException.class, continuation::run);
        Expect.that(continuation.isDone(), "it has ended");
    }

    static void diesWhenAbandoned() {
        List<WeakReference<Object>> watched = new ArrayList<>();
        Continuation[] holder = {new Continuation(SCOPE, () -> {
            Object local = new Object();
            watched.add(new WeakReference<>(local));
            Continuation.yield(SCOPE);
            Garbage.sink = local;
        })};
        holder[0].run();
        System.gc();
        Expect.that(!watched.get(0).refersTo(null), "parked frames keep their objects");
        holder[0] = null;
        System.gc();
        Expect.that(watched.get(0).refersTo(null), "abandoned frames do not");
    }

    static void needsRoomToResume() throws InterruptedException {
        int depth = 50_000;
        Continuation continuation = new Continuation(SCOPE, () -> Expect.equal(4L * (depth + 1), hot(depth, false)));
        runElsewhere(continuation::run, 64 << 20);
        runElsewhere(() -> Expect.thrown(StackOverflowError.class, continuation::run), 64 << 10);
        Expect.that(!continuation.isDone(), "it is still parked");
        runElsewhere(() -> finish(continuation), 64 << 20);
    }
}
