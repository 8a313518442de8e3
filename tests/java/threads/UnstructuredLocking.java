import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.MethodTypeDesc;

/** Bytecode may leave its locks in any order. */
public class UnstructuredLocking {
    static void holds(CodeBuilder code, int local) {
        code.aload(local).invokestatic(Forge.type("java.lang.Thread"), "holdsLock", MethodTypeDesc.of(CD_boolean, CD_Object));
    }

    public static void main(String[] arguments) throws Throwable {
        Object held = new Forge().call(code -> {
            for (int local = 0; local < 3; local++) {
                Forge.make(code, "java.lang.Object").dup().astore(local).monitorenter();
            }
            code.aload(1).monitorexit();
            holds(code, 0);
            holds(code, 1);
            code.iconst_2().imul().iadd();
            holds(code, 2);
            code.iconst_4().imul().iadd();
            code.aload(0).monitorexit().aload(2).monitorexit();
            code.invokestatic(Forge.type("java.lang.Integer"), "valueOf", MethodTypeDesc.ofDescriptor("(I)Ljava/lang/Integer;"));
        });
        Expect.equal(0b101, held);
        Expect.thrown(IllegalMonitorStateException.class,
                () -> new Forge().call(code -> Forge.make(code, "java.lang.Object").dup().monitorexit()));
    }
}
