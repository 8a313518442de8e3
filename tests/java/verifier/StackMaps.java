/** Branches, switches and exception handlers agree with a well-formed StackMapTable. */
public class StackMaps {
    static void code(String label, String code, String frames) {
        Linking.code(label, "(I)V", code, "", frames);
    }

    static void guarded(String label, String code, String handlers, String frames) {
        Linking.code(label, "(I)V", code, handlers, frames);
    }

    static void variables(String label, int version, String... tables) {
        Linking.show(label, new RawClass(version, Linking.PUBLIC, "T", Linking.OBJECT)
                .method(Linking.STATIC, "m(I)V", 1, 1, "bipush 0 return", "", tables));
    }

    public static void main(String[] arguments) {
        String branch = "iload_0 ifeq s3 return";
        code("same frame", branch, "s1 4");
        code("no frame", branch, "");
        code("frame inside an instruction", branch, "s1 2");
        code("frame beyond the code", branch, "s2 4 0");
        code("branch before the code", "goto s-1", "");
        code("branch far away", "goto_w i70000", "");
        code("branch into an instruction", "iload_0 ifeq s2 return", "s1 4");
        code("dead code", "return return", "");
        code("dead code with a frame", "return return", "s1 1");
        code("falling off", "nop", "");
        code("extra local", branch, "s1 252 s4 1");
        code("chopped local", "iload_0 ifeq s3 iload_0 return", "s1 250 s4");
        code("chopped long", "lconst_0 lstore_1 nop iload_0 return", "s2 252 s2 4 250 s0");
        code("chopping too much", branch, "s1 249 s4");
        code("deeper stack", branch, "s1 68 1");
        code("falling into a frame", "fconst_0 return", "s1 65 1");
        code("top on the stack", "iconst_0 pop return", "s1 65 0");
        code("long as two tops", "lconst_0 return", "s1 255 s1 s0 s2 0 0");
        code("too many locals", branch, "s1 255 s4 s3 4 4 1 s0");
        code("too much stack", branch, "s1 255 s4 s0 s3 4 4 1");
        code("reserved form", branch, "s1 128 s4");
        code("unknown item", branch, "s1 68 9");
        code("item that is no class", branch, "s1 68 7 S:text");
        code("uninitialised without new", branch, "s1 68 8 s0");
        code("truncated table", branch, "s2 4");
        code("padded table", branch, "s1 4 0");
        code("padded empty table", "return", "s0 0");
        code("tableswitch", "iload_0 tableswitch 1 1 i19 i5 i5 i19 return", "s1 20");
        code("inverted tableswitch", "iload_0 tableswitch 0 0 i15 i5 i4 return", "s1 16");
        code("vast tableswitch", "iload_0 tableswitch 0 0 i15 i-2147483648 i2147483647 return", "s1 16");
        code("unsorted lookupswitch", "iload_0 lookupswitch 0 0 i27 i2 i1 i27 i1 i27 return", "s1 28");
        code("negative lookupswitch", "iload_0 lookupswitch 0 0 i11 i-1 return", "s1 12");
        code("case with no frame", "iload_0 lookupswitch 0 0 i19 i1 i1 i-1 return", "s1 20");
        code("subroutine", "jsr s3 return", "");

        String caught = " s1 7 C:java/lang/Throwable";
        guarded("handler", "nop return athrow", "s0 s1 s2 s0", "s1 255 s2 s1 1" + caught);
        guarded("handler with no frame", "nop return athrow", "s0 s1 s2 s0", "");
        guarded("store last in range", "fconst_0 fstore_0 return athrow", "s0 s2 s3 s0", "s1 255 s3 s1 1" + caught);
        guarded("store within range", "fconst_0 fstore_0 return athrow", "s0 s3 s3 s0", "s1 255 s3 s1 1" + caught);
        guarded("store before range", "fconst_0 fstore_0 nop nop return athrow", "s0 s1 s5 s0 s3 s4 s5 s0",
                "s1 255 s5 s1 1" + caught);
        guarded("narrower frame", "nop return athrow", "s0 s1 s2 s0", "s1 66 7 C:java/lang/Error");
        guarded("catching a string", "nop return athrow", "s0 s1 s2 C:java/lang/String", "s1 66 7 C:java/lang/String");
        guarded("start inside", "bipush 0 return", "s1 s2 s2 s0", "");
        guarded("end inside", "bipush 0 return", "s0 s1 s2 s0", "");
        guarded("handler inside", "bipush 0 return", "s0 s2 s1 s0", "");

        String variable = " s0 s3 U:x U:I s0";
        variables("variable inside an instruction", 61, "LocalVariableTable s1 s1 s2 U:x U:I s0");
        variables("variable ending inside one", 61, "LocalVariableTable s1 s0 s1 U:x U:I s0");
        variables("variable twice", 61, "LocalVariableTable s1" + variable, "LocalVariableTable s1" + variable);
        variables("variable twice before Java 5", 48, "LocalVariableTable s2" + variable + variable);
        variables("generic variable twice", 61, "LocalVariableTable s1" + variable, "LocalVariableTypeTable s2" + variable + variable);
        variables("generic variable alone", 61, "LocalVariableTypeTable s1" + variable);
        variables("generic variable unmatched", 61, "LocalVariableTable s1" + variable, "LocalVariableTypeTable s1 s0 s3 U:y U:I s0");

        for (int version : new int[] {49, 50, 51}) {
            for (String code : new String[] {branch, "jsr s4 return astore_0 ret 0", "iload_0 arraylength return"}) {
                Linking.show(version + " " + code, new RawClass(version, Linking.PUBLIC, "T", Linking.OBJECT)
                        .method(Linking.STATIC, "m(I)V", 1, 1, code, ""));
            }
        }
    }
}
