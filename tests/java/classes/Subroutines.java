import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;
import java.lang.constant.MethodTypeDesc;

/** Old class files run, and a collection inside a subroutine finds the references of whichever caller it has. */
public class Subroutines {
    /** Local 0 holds an int at the first jsr and a string at the second. */
    static void body(CodeBuilder code) {
        Label subroutine = code.newLabel();
        Label end = code.newLabel();
        MethodTypeDesc intToString = MethodTypeDesc.of(CD_String, CD_int);
        code.loadConstant(123456).istore(0).with(JsrInstruction.of(subroutine));
        code.iload(0).invokestatic(CD_String, "valueOf", intToString).astore(0).with(JsrInstruction.of(subroutine));
        code.goto_(end);
        code.labelBinding(subroutine).astore(1).invokestatic(Forge.type("java.lang.System"), "gc", MTD_void).with(RetInstruction.of(1));
        code.labelBinding(end).aload(0);
    }

    public static void main(String[] args) throws Throwable {
        for (int version : new int[] {JAVA_1_VERSION, JAVA_4_VERSION, JAVA_5_VERSION}) {
            Object result = new Forge().add("Old", ACC_PUBLIC, "Object",
                    builder -> Forge.runs(Subroutines::body).accept(builder.withVersion(version, 3))).run("Old");
            if (!result.equals("123456")) {
                throw new AssertionError("version " + version + " gave " + result);
            }
        }
    }
}
