// options: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Downcalls and upcalls with each kind of argument and result, cold and warm. */
public class LinkerCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final MemoryLayout MIXED = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG);
    static final FunctionDescriptor MANY = FunctionDescriptor.of(MIXED, JAVA_BYTE, JAVA_LONG, JAVA_FLOAT, JAVA_INT,
            JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_BYTE, JAVA_DOUBLE, JAVA_LONG);

    static final MethodHandle STRLEN = libc("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), Linker.Option.critical(true));
    static final MethodHandle CLOSE = libc("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
    static final MethodHandle SPRINTF = libc("sprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_DOUBLE, JAVA_INT),
            Linker.Option.firstVariadicArg(2));
    static final MethodHandle ROUND_TRIP = LINKER.downcallHandle(upcall("many", MANY), MANY);

    static volatile Thread visitor;

    static MethodHandle libc(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), descriptor, options);
    }

    static MemorySegment upcall(String name, FunctionDescriptor descriptor) {
        try {
            MethodHandle target = MethodHandles.lookup().findStatic(LinkerCalls.class, name, descriptor.toMethodType());
            return LINKER.upcallStub(target, descriptor, Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static MemorySegment many(byte a, long b, float c, int d, long e, long f, long g, byte h, double i, long j) {
        if (b % 500 == 0) {
            System.gc();
        }
        MemorySegment result = MemorySegment.ofArray(new long[2]);
        result.set(JAVA_DOUBLE, 0, c + i);
        result.set(JAVA_LONG, 8, a + b + d + e + f + g + h + j);
        return result;
    }

    static long visit(long ignored) {
        visitor = Thread.currentThread();
        return 0;
    }

    static void calls(int call) {
        try (Arena arena = Arena.ofConfined()) {
            Warm.same(2L, (long) STRLEN.invokeExact(MemorySegment.ofArray(new byte[] {1, 2, 3, 0}).asSlice(1)), "heap argument");

            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            Warm.same(-1, (int) CLOSE.invokeExact(state, -1), "close");
            Warm.same(9, state.get(JAVA_INT, 0), "errno");

            MemorySegment text = arena.allocate(32);
            int length = (int) SPRINTF.invokeExact(text, arena.allocateFrom("%.1f %d"), 2.5, -call);
            Warm.same("2.5 " + -call, text.getString(0).substring(0, length), "variadic");

            MemorySegment sums = (MemorySegment) ROUND_TRIP.invokeExact((SegmentAllocator) arena, (byte) -1, (long) call,
                    0.5f, -20, 300L, 4000L, 1L << 40, (byte) -2, 1.25, 50000L);
            Warm.same(1.75, sums.get(JAVA_DOUBLE, 0), "floating-point result");
            Warm.same(call + 54277 + (1L << 40), sums.get(JAVA_LONG, 8), "integer result");
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        Warm.repeat(LinkerCalls::calls);

        MemorySegment id = Arena.global().allocate(JAVA_LONG);
        MemorySegment start = upcall("visit", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
        libc("pthread_create", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG)).invoke(id, 0L, start, 0L);
        libc("pthread_join", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG)).invoke(id.get(JAVA_LONG, 0), 0L);
        Warm.same(true, visitor.isDaemon() && !visitor.isAlive(), "a native thread is attached until it ends");
    }
}
