import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Seeded methods fill wide frames with references and with ints that look like references, shuffle them, and collect.
 * A missed reference or a moved int changes the values that come out.
 */
public class FrameReferences {
    static final ClassDesc SELF = Forge.type("FrameReferences");
    static final List<Object> seen = new ArrayList<>();

    public static void see(Object value) {
        seen.add(value);
    }

    public static void see(int value) {
        seen.add(value);
    }

    public static void collect() {
        Garbage.sink = null;
        System.gc();
    }

    public static String fresh(int number) {
        Garbage.sink = new byte[64]; // A hole, so that compaction has to move the string.
        return Integer.toString(number);
    }

    static void push(CodeBuilder code, List<Object> stack, SplittableRandom random) {
        int number = 0x20000 + random.nextInt(0x80000);
        code.loadConstant(number);
        if (random.nextBoolean()) {
            code.invokestatic(SELF, "fresh", MethodTypeDesc.of(CD_String, CD_int));
            stack.add(Integer.toString(number));
        } else {
            stack.add(number);
        }
    }

    static void store(CodeBuilder code, List<Object> stack, Object[] locals, int local) {
        locals[local] = stack.removeLast();
        if (locals[local] instanceof String) {
            code.astore(local);
        } else {
            code.istore(local);
        }
    }

    static void report(CodeBuilder code, Object value, List<Object> expected) {
        code.invokestatic(SELF, "see", MethodTypeDesc.of(CD_void, value instanceof String ? CD_Object : CD_int));
        expected.add(value);
    }

    static void duplicate(List<Object> stack, int count, int below) {
        int size = stack.size();
        stack.addAll(size - count - below, List.copyOf(stack.subList(size - count, size)));
    }

    static void step(CodeBuilder code, List<Object> stack, Object[] locals, SplittableRandom random) {
        switch (stack.size() < 4 ? -1 : random.nextInt(16)) {
            case 0 -> { code.dup(); duplicate(stack, 1, 0); }
            case 1 -> { code.dup_x1(); duplicate(stack, 1, 1); }
            case 2 -> { code.dup_x2(); duplicate(stack, 1, 2); }
            case 3 -> { code.dup2(); duplicate(stack, 2, 0); }
            case 4 -> { code.dup2_x1(); duplicate(stack, 2, 1); }
            case 5 -> { code.dup2_x2(); duplicate(stack, 2, 2); }
            case 6 -> { code.swap(); Collections.swap(stack, stack.size() - 1, stack.size() - 2); }
            case 7, 8, 9, 10, 11 -> store(code, stack, locals, random.nextInt(locals.length));
            default -> push(code, stack, random);
        }
    }

    /** The operands are checked after one collection, and the locals after another, in an exception handler. */
    static void generate(CodeBuilder code, SplittableRandom random, List<Object> expected) {
        List<Object> stack = new ArrayList<>();
        Object[] locals = new Object[1 + random.nextInt(300)];
        for (int steps = random.nextInt(200); steps > 0; steps--) {
            step(code, stack, locals, random);
        }
        code.invokestatic(SELF, "collect", MTD_void);
        while (!stack.isEmpty()) {
            report(code, stack.removeLast(), expected);
        }
        Label start = code.newBoundLabel();
        code.aconst_null().athrow();
        Label handler = code.newBoundLabel();
        code.exceptionCatchAll(start, handler, handler).invokestatic(SELF, "collect", MTD_void);
        for (int local = 0; local < locals.length; local++) {
            if (locals[local] != null) {
                report(locals[local] instanceof String ? code.aload(local) : code.iload(local), locals[local], expected);
            }
        }
    }

    public static void main(String[] arguments) throws Throwable {
        for (int seed = 0; seed < 30; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            List<Object> expected = new ArrayList<>();
            seen.clear();
            new Forge().call(code -> generate(code, random, expected));
            Expect.equal(expected, seen);
        }
    }
}
