/** Instructions get operands and locals of the types that they need, and have legal operands of their own. */
public class OperandTypes {
    static void code(String descriptor, String code) {
        Linking.code(descriptor + " " + code, descriptor, code);
    }

    static void code(String code) {
        code("()V", code + " return");
    }

    public static void main(String[] arguments) {
        for (String code : new String[] {
            "iconst_0 fconst_0 iadd", "lconst_0 iconst_0 lshl", "iconst_0 lconst_0 lshl", "iadd", "lconst_0 dneg", "iconst_0 l2i", "iconst_0 lastore",
            "lconst_0 lconst_0 iconst_0", "lconst_0 pop", "lconst_0 pop2", "lconst_0 iconst_0 pop2", "iconst_0 pop2",
            "lconst_0 dup", "lconst_0 dup2 lcmp", "lconst_0 iconst_0 dup_x1", "lconst_0 iconst_0 dup_x2 pop l2i iadd",
            "iconst_0 fconst_0 dup_x1 f2i iadd pop f2i", "lconst_0 iconst_0 swap", "iconst_0 fconst_0 swap ineg",
            "iconst_0 lconst_0 dup2_x1", "lconst_0 dconst_0 dup2_x2", "iconst_0 lconst_0 iconst_0 dup2_x2",
            "iload_0", "iload 4", "aload 4", "lload_3", "lload_0", "iconst_0 istore 4", "lconst_0 lstore_3",
            "lconst_0 lstore_0 iconst_0 istore_1 lload_0", "lconst_0 lstore_0 iconst_0 istore_0 iload_1",
            "lconst_0 lstore_1 lconst_0 lstore_0 lload_1", "lconst_0 lstore_0 lconst_0 lstore_1 lload_0",
            "iconst_0 astore_0", "iconst_0 istore_0 aload_0", "fconst_0 fstore_0 iinc 0 1",
            "iconst_0 wide istore s3 wide iinc s3 s300", "wide iload s256", "wide nop s0", "254",
            "aconst_null iconst_0 aaload iconst_0 iaload", "iconst_0 newarray 4 iconst_0 baload",
            "iconst_0 newarray 5 iconst_0 saload", "iconst_0 newarray 10 iconst_0 aaload", "iconst_0 newarray 3",
            "iconst_0 newarray 12", "iconst_0 newarray 10 iconst_0 aconst_null aastore",
            "iconst_0 anewarray C:[I iconst_0 aaload iconst_0 iaload", "iconst_0 anewarray C:T iconst_0 iconst_0 aastore",
            "ldc_w S:text arraylength", "iconst_0 arraylength", "iconst_0 multianewarray C:T 1",
            "iconst_0 multianewarray C:[I 0", "iconst_0 iconst_0 multianewarray C:[I 2", "iconst_0 multianewarray C:[[I 1",
            "ldc_w J:1", "ldc2_w S:text", "ldc2_w J:1 l2i", "ldc_w s0", "ldc_w s999", "ldc_w U:text", "new C:[I", "new S:text",
            "iconst_0 checkcast C:T", "aconst_null instanceof S:text", "iconst_0 monitorenter",
            "getstatic M:T:m:()V", "iconst_0 putstatic F:T:f:Z", "iconst_0 putstatic F:T:f:J", "ldc_w S:text getfield F:T:f:I",
            "ldc_w S:text iconst_0 putfield F:T:f:I", "aconst_null getfield F:[I:length:I", "invokestatic M:T:n:(I)V",
            "iconst_0 lconst_0 invokestatic M:T:n:(IJ)V", "lconst_0 iconst_0 invokestatic M:T:n:(IJ)V",
            "invokestatic I:T:n:()V", "aconst_null invokevirtual I:T:n:()V", "aconst_null invokeinterface M:T:n:()V 1 0",
            "aconst_null invokeinterface I:T:n:()V 2 0", "aconst_null invokeinterface I:T:n:()V 1 1",
            "invokestatic M:T:<init>:()V", "invokedynamic M:T:n:()V 0 0"}) {
            code(code);
        }
        code("()V", "iconst_0 ireturn");
        code("()I", "return");
        code("()J", "iconst_0 lreturn");
        code("()Z", "iconst_0 ireturn");
        code("()J", "iconst_0 ireturn");
        code("()I", "aconst_null areturn");
        code("()V", "ldc_w S:text athrow");
        code("()V", "sipush 0");
        Linking.code("255 dimensions", "()V", "iconst_0 anewarray C:" + "[".repeat(254) + "I return");
        Linking.code("256 dimensions", "()V", "iconst_0 anewarray C:" + "[".repeat(255) + "I return");
    }
}
