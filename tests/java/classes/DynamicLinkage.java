import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle.AccessMode;
import java.util.Arrays;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Bootstrap methods run once for each constant and each call site, and their failures are final (JVMS 5.4.3.6). */
public class DynamicLinkage {
    static final ClassDesc SELF = Forge.type("DynamicLinkage");
    static final AtomicInteger BOOTSTRAPS = new AtomicInteger();
    static final CyclicBarrier RIVALS = new CyclicBarrier(2);

    public static Object constant(Lookup lookup, String name, Class<?> type, Object... arguments) {
        BOOTSTRAPS.incrementAndGet();
        return switch (name) {
            case "fail" -> throw new IllegalStateException();
            case "none" -> null;
            case "bytes" -> new byte[] {1, 2};
            case "negative" -> (byte) -3;
            case "wide" -> 1L << 40;
            default -> Arrays.deepToString(arguments);
        };
    }

    public static CallSite site(Lookup lookup, String name, MethodType type) throws Exception {
        int number = BOOTSTRAPS.incrementAndGet();
        switch (name) {
            case "fail" -> throw new IllegalStateException();
            case "race" -> RIVALS.await();
            default -> { }
        }
        return new ConstantCallSite(MethodHandles.constant(Object.class, number));
    }

    static ConstantDesc dynamic(String name, ClassDesc type, ConstantDesc... arguments) {
        return DynamicConstantDesc.ofNamed(ofConstantBootstrap(SELF, "constant", CD_Object, CD_Object.arrayType()), name, type, arguments);
    }

    static CodeBuilder invoke(CodeBuilder code, String name) {
        return code.invokedynamic(DynamicCallSiteDesc.of(ofCallsiteBootstrap(SELF, "site", CD_CallSite), name, Forge.TO_OBJECT));
    }

    static void twice(String label, Consumer<CodeBuilder> body) {
        BOOTSTRAPS.set(0);
        Forge forge = new Forge().add("Caller", ACC_PUBLIC, "Object", Forge.runs(body));
        Outcome.showKind(label, () -> forge.run("Caller"));
        Outcome.showKind("  again", () -> forge.run("Caller"));
        Outcome.show("  bootstraps", BOOTSTRAPS::get);
    }

    static Object race() throws Exception {
        Forge forge = new Forge().add("Caller", ACC_PUBLIC, "Object", Forge.runs(code -> invoke(code, "race")));
        var method = forge.loadClass("Caller").getMethod("run");
        FutureTask<Object> rival = new FutureTask<>(() -> method.invoke(null));
        new Thread(rival).start();
        return method.invoke(null).equals(rival.get());
    }

    public static void main(String[] args) {
        twice("null constant", code -> code.ldc(dynamic("none", CD_Object)));
        twice("failing constant", code -> code.ldc(dynamic("fail", CD_Object)));
        twice("wrong type", code -> code.ldc(dynamic("wide", CD_String)));
        twice("byte", code -> code.ldc(dynamic("negative", CD_byte)).invokestatic(CD_String, "valueOf", MethodTypeDesc.of(CD_String, CD_int)));
        twice("long", code -> code.ldc(dynamic("wide", CD_long)).invokestatic(CD_String, "valueOf", MethodTypeDesc.of(CD_String, CD_long)));
        twice("lone null argument", code -> code.ldc(dynamic("list", CD_String, dynamic("none", CD_Object))));
        twice("lone array argument", code -> code.ldc(dynamic("list", CD_String, dynamic("bytes", CD_byte.arrayType()))));
        twice("every kind of argument", code -> code.ldc(dynamic("list", CD_String, 1, 2L, 3f, 4d, "five", CD_int.arrayType(), Forge.TO_STRING,
                MethodHandleDesc.ofField(Kind.STATIC_GETTER, CD_Integer, "SIZE", CD_int), dynamic("negative", CD_byte))));
        twice("missing method", code -> code.ldc(MethodHandleDesc.ofMethod(Kind.STATIC, SELF, "absent", MTD_void)));
        twice("missing method of missing type", code -> code.ldc(MethodHandleDesc.ofMethod(Kind.STATIC, SELF, "absent", MethodTypeDesc.of(Forge.type("Absent")))));
        twice("inaccessible method", code -> code.ldc(MethodHandleDesc.ofMethod(Kind.STATIC, SELF, "race", Forge.TO_OBJECT)));
        twice("inaccessible type", code -> code.ldc(MethodTypeDesc.of(Forge.type("java.lang.AbstractStringBuilder"))));
        twice("two sites of one entry", code -> invoke(invoke(code, "count"), "count")
                .invokestatic(CD_List, "of", MethodTypeDesc.of(CD_List, CD_Object, CD_Object), true));
        twice("failing site", code -> invoke(code, "fail"));
        Outcome.show("access mode of a VarHandle subclass", () -> MethodHandles.arrayElementVarHandle(int[].class)
                .toMethodHandle(AccessMode.COMPARE_AND_SET).invoke(new int[1], 0, 0, 1));
        Outcome.show("racing threads agree", DynamicLinkage::race);
    }
}
