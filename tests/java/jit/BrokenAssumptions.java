// options: -Xbatch
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/** Compiled code notices at once when what it assumed stops being true, even in the middle of a loop. */
public class BrokenAssumptions {
    static final int STEPS = 60_000;
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static volatile boolean spinning;

    abstract static class Shape {
        int sides() {
            return 3;
        }
    }

    static class Triangle extends Shape {}

    static class Square extends Triangle {
        @Override
        int sides() {
            return 4;
        }
    }

    static volatile Shape shape = new Triangle();

    static class Late {
        static int value = count();

        static int count() {
            int total = 0;
            for (int step = 0; step < STEPS; step++) {
                total += read() + 1;
            }
            return total;
        }
    }

    static int read() {
        return Late.value;
    }

    static void retarget() throws Throwable {
        int total = 0;
        for (int step = 0; step < STEPS; step++) {
            if (step % (STEPS / 3) == 0) {
                SITE.setTarget(MethodHandles.constant(int.class, 1 + step / (STEPS / 3)));
            }
            total += (int) INVOKER.invokeExact();
        }
        Warm.same(2 * STEPS, total, "call site");
    }

    static void override() throws ReflectiveOperationException, InterruptedException {
        Thread spinner = Thread.ofPlatform().start(() -> {
            for (int step = 0; shape.sides() == 3; step++) {
                spinning = step > STEPS;
            }
        });
        while (!spinning) {
            Thread.sleep(1);
        }
        shape = (Shape) Class.forName("BrokenAssumptions$Square").getDeclaredConstructor().newInstance();
        spinner.join();
    }

    public static void main(String[] args) throws Throwable {
        retarget();
        override();
        Warm.same(STEPS, read(), "a static that was read while its class was initialised");
    }
}
