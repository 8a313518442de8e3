// options: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** The natives of Unsafe: fields, arrays, native memory and classes. */
public class UnsafeMemory {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static Object staticField = "static";
    static boolean lateIsInitialized;

    static class Late {
        static {
            lateIsInitialized = true;
        }

        int field = 1;
    }

    Object reference;
    char letter;

    static void fields() throws Exception {
        UnsafeMemory old = new UnsafeMemory();
        long reference = UNSAFE.objectFieldOffset(UnsafeMemory.class, "reference");
        System.gc();
        Object witness = UNSAFE.compareAndExchangeReference(old, reference, null, new StringBuilder("young"));
        for (int i = 0; i < 1000; i++) {
            staticField = i == 999 ? "static" : new byte[50_000];
        }
        Probe.show("stored in an old object", witness + " " + old.reference);
        Probe.show("failed exchange", UNSAFE.compareAndExchangeReference(old, reference, null, "other"));

        UNSAFE.putCharVolatile(old, UNSAFE.objectFieldOffset(UnsafeMemory.class.getDeclaredField("letter")), '\uffff');
        Probe.show("char", (int) old.letter);
        var field = UnsafeMemory.class.getDeclaredField("staticField");
        Probe.show("static", UNSAFE.getReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field)));
        Probe.show("wrong kind", Probe.outcome(() -> UNSAFE.objectFieldOffset(field)));
        Probe.show("no such field", Probe.outcome(() -> UNSAFE.objectFieldOffset(UnsafeMemory.class, "absent")));
    }

    static void memory() {
        long address = UNSAFE.allocateMemory(8);
        UNSAFE.putLong(address, 0x0807060504030201L);
        address = UNSAFE.reallocateMemory(address, 1 << 20);
        UNSAFE.setMemory(address + 8, 4, (byte) -1);
        Probe.show("unaligned", Integer.toHexString(UNSAFE.getIntUnaligned(null, address + 5)));

        byte[] bytes = new byte[8];
        for (int size = 2; size <= 8; size *= 2) {
            UNSAFE.copySwapMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, 8, size);
            Probe.show("swapped", Arrays.toString(bytes));
        }
        UNSAFE.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1, 7);
        Probe.show("overlapping", Arrays.toString(bytes));
        UNSAFE.freeMemory(address);
        Probe.show("too much", Probe.outcome(() -> UNSAFE.allocateMemory(1L << 60)));
    }

    static void classes() throws Exception {
        Probe.show("before", UNSAFE.shouldBeInitialized(Late.class) + " " + lateIsInitialized);
        Probe.show("unconstructed", ((Late) UNSAFE.allocateInstance(Late.class)).field);
        Probe.show("after", UNSAFE.shouldBeInitialized(Late.class) + " " + lateIsInitialized);
        for (Class<?> type : new Class<?>[] {Number.class, Runnable.class, int[].class, int.class, Class.class}) {
            Probe.show(type.getSimpleName(), Probe.outcome(() -> UNSAFE.allocateInstance(type)));
        }
        byte[] file = Probe.classFile("ByteLoader");
        Probe.show("defined", UNSAFE.defineClass("ByteLoader", file, 0, file.length, new ClassLoader() {}, null));
    }

    public static void main(String[] args) throws Exception {
        fields();
        memory();
        classes();
    }
}
