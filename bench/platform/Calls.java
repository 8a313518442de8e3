import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;

/** The cost of the calls that are not plain ones. */
public class Calls {
    static {
        System.loadLibrary("calls");
    }

    static final MethodHandle ADD = Linker.nativeLinker().downcallHandle(
            SymbolLookup.loaderLookup().findOrThrow("add"), FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));

    static native int add(int left, int right);

    static native int length(int[] array);

    static int addInJava(int left, int right) {
        return left + right;
    }

    static int failAt(int depth) {
        if (depth == 0) {
            throw new IllegalStateException("expected");
        }
        return failAt(depth - 1) + 1;
    }

    public static void main(String[] args) throws Throwable {
        Timing.report("jni-call", count -> {
            int sum = 0;
            for (int step = 0; step < count; step++) {
                sum = add(sum, step);
            }
            return sum;
        });
        int[] array = new int[3];
        Timing.report("jni-call-using-env", count -> {
            int sum = 0;
            for (int step = 0; step < count; step++) {
                sum += length(array);
            }
            return sum;
        });
        Timing.report("foreign-downcall", count -> {
            int sum = 0;
            for (int step = 0; step < count; step++) {
                sum = (int) ADD.invokeExact(sum, step);
            }
            return sum;
        });
        Method method = Calls.class.getDeclaredMethod("addInJava", int.class, int.class);
        Timing.report("reflective-call", count -> {
            int sum = 0;
            for (int step = 0; step < count; step++) {
                sum = (int) method.invoke(null, sum, step);
            }
            return sum;
        });
        Timing.report("throw-and-catch", count -> {
            int sum = 0;
            for (int step = 0; step < count; step++) {
                try {
                    sum += failAt(step % 8);
                } catch (IllegalStateException e) {
                    sum += e.getMessage().length();
                }
            }
            return sum;
        });
    }
}
