// options: --add-opens=java.base/java.lang.invoke=ALL-UNNAMED -Xbatch
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.ObjIntConsumer;

/** The compiler does not inline a constant handle into a call that passes other types than the handle takes. */
public class MistypedHandleCall {
    static final MethodHandle TAKES_AN_INT;
    static final ObjIntConsumer<MethodHandle> PASSES_A_FLOAT;
    static int calls;
    static int bits;

    static {
        try {
            TAKES_AN_INT = MethodHandles.lookup()
                .findStatic(MistypedHandleCall.class, "take", MethodType.methodType(void.class, int.class));
            PASSES_A_FLOAT = newCaller();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 20_000; round++) {
            PASSES_A_FLOAT.accept(TAKES_AN_INT, round);
        }
        Expect.equal(20_000, calls);
    }

    static void take(int value) {
        bits ^= value & 255;
        calls++;
    }

    /** Only a class of java.lang.invoke may call invokeBasic, which checks nothing. */
    @SuppressWarnings("unchecked")
    static ObjIntConsumer<MethodHandle> newCaller() throws ReflectiveOperationException {
        byte[] classFile = ClassFile.of().build(ClassDesc.of("java.lang.invoke.FloatPasser"), type -> type
            .withInterfaceSymbols(ClassDesc.of(ObjIntConsumer.class.getName()))
            .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC,
                code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
            .withMethodBody("accept", MethodTypeDesc.of(CD_void, CD_Object, CD_int), ClassFile.ACC_PUBLIC,
                code -> code.aload(1).checkcast(CD_MethodHandle).iload(2).i2f()
                    .invokevirtual(CD_MethodHandle, "invokeBasic", MethodTypeDesc.of(CD_void, CD_float)).return_()));
        var trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        trusted.setAccessible(true);
        var caller = ((MethodHandles.Lookup) trusted.get(null)).in(MethodHandle.class).defineClass(classFile);
        return (ObjIntConsumer<MethodHandle>) caller.getConstructor().newInstance();
    }
}
