// options: -Xbatch
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.ClassFile;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntUnaryOperator;

/** A loop with two ways in, as coroutine compilers emit, and as entering a nested loop from the middle makes. */
public class IrreducibleLoops {
    static int expected(int count) {
        int total = 0;
        for (boolean skip = count % 2 == 1; ; skip = false) {
            total = skip ? total : total * 3;
            total += count;
            if (--count <= 0) {
                return total;
            }
        }
    }

    static IntUnaryOperator twoEntries() throws ReflectiveOperationException {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("TwoEntries"), type -> type.withMethodBody(
                "run", MethodTypeDesc.of(CD_int, CD_int), ClassFile.ACC_STATIC, code -> {
                    Label top = code.newLabel();
                    Label middle = code.newLabel();
                    code.iconst_0().istore(1).iload(0).iconst_1().iand().ifne(middle)
                            .labelBinding(top).iload(1).iconst_3().imul().istore(1)
                            .labelBinding(middle).iload(1).iload(0).iadd().istore(1)
                            .iinc(0, -1).iload(0).ifgt(top).iload(1).ireturn();
                }));
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle run = lookup.findStatic(lookup.defineClass(bytes), "run", MethodType.methodType(int.class, int.class));
        return MethodHandleProxies.asInterfaceInstance(IntUnaryOperator.class, run);
    }

    static long nested() {
        long total = 0;
        outer:
        for (int i = 0; i < 60; i++) {
            for (int j = 0; j < 60; j++) {
                for (int k = 0; k < 60; k++) {
                    if (j == i && k == 30) {
                        continue outer;
                    }
                    total++;
                }
            }
        }
        return total;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        IntUnaryOperator operator = twoEntries();
        Warm.repeat(call -> Warm.same(expected(call % 20), operator.applyAsInt(call % 20), "two entries"));
        Warm.same(60L * 59 / 2 * 60 + 60 * 30, nested(), "nested");
    }
}
