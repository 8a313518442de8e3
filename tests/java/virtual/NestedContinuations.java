// options: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

/** Yielding through several continuations, what pins them, and walking their frames. */
public class NestedContinuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer");
    static final ContinuationScope INNER = new ContinuationScope("inner");

    static class YieldsWhileInitializing {
        static final boolean IS_PINNED = Continuation.isPinned(OUTER);
        static final Throwable THROWN = Expect.thrown(IllegalStateException.class, () -> Continuation.yield(OUTER));
    }

    public static void main(String[] args) throws Exception {
        yieldsThroughInner();
        runToEnd(OUTER, NestedContinuations::pinsInCriticalSections);
        runToEnd(OUTER, NestedContinuations::pinsInInitializers);
        synchronized (OUTER) {
            Continuation continuation = new Continuation(OUTER, () -> Continuation.yield(OUTER));
            continuation.run();
            Expect.that(!continuation.isDone(), "a lock that was taken outside does not pin");
        }
        Continuation.unpin();
        Expect.that(!Continuation.isPinned(OUTER), "nothing is pinned outside a continuation");
    }

    static void runToEnd(ContinuationScope scope, Runnable body) {
        Continuation continuation = new Continuation(scope, body);
        continuation.run();
        Expect.that(continuation.isDone(), "it did not yield");
    }

    static List<String> bodiesIn(StackWalker walker) {
        return walker.walk(frames -> frames.map(StackWalker.StackFrame::getMethodName)
                .filter(name -> name.endsWith("Body") || name.equals("main")).toList());
    }

    static void outerBody(Continuation inner, List<String> log) {
        inner.run();
        log.add("inner yielded");
        inner.run();
    }

    static void innerBody(List<String> log) {
        Expect.equal(List.of("innerBody", "outerBody", "main"), bodiesIn(StackWalker.getInstance()));
        Continuation.yield(OUTER);
        log.add("resumed");
        Continuation.yield(INNER);
        log.add("ended");
    }

    static void yieldsThroughInner() {
        List<String> log = new ArrayList<>();
        Continuation inner = new Continuation(INNER, () -> innerBody(log));
        Continuation outer = new Continuation(OUTER, () -> outerBody(inner, log));
        Expect.equal(0, outer.getStackTrace().length);
        outer.run();
        Expect.equal(List.of(), log);
        Expect.equal(List.of("innerBody", "outerBody"), bodiesIn(outer.stackWalker()));
        Expect.equal(List.of("innerBody"), bodiesIn(outer.stackWalker(Set.of(), INNER)));
        outer.run();
        Expect.equal(List.of("resumed", "inner yielded", "ended"), log);
        Expect.equal(0, outer.getStackTrace().length);
    }

    static void pinsInCriticalSections() {
        Continuation.pin();
        Continuation.pin();
        Continuation.unpin();
        Expect.equal("Pinned: CRITICAL_SECTION",
                Expect.thrown(IllegalStateException.class, () -> Continuation.yield(OUTER)).getMessage());
        runToEnd(INNER, () -> {
            // HotSpot's isPinned answers otherwise here, though its yield fails too.
            Expect.that(!Continuation.isPinned(INNER) && Continuation.isPinned(OUTER), "only the outer is pinned");
            Expect.thrown(IllegalStateException.class, () -> Continuation.yield(OUTER));
        });
        Continuation.unpin();
        Expect.that(!Continuation.isPinned(OUTER), "pins nest");
        Expect.thrown(IllegalStateException.class, Continuation::unpin);
    }

    static void pinsInInitializers() {
        Expect.that(YieldsWhileInitializing.IS_PINNED, "an initialiser pins");
        Expect.equal("Pinned: NATIVE", YieldsWhileInitializing.THROWN.getMessage());
    }
}
