/** An object is not used before its constructor has run. */
public class Construction {
    static final String SUPER = " invokespecial M:java/lang/Object:<init>:()V ";
    static final String NEW = "new C:java/lang/Object ";

    static void constructor(String label, String code, String handlers, String frames) {
        Linking.show(label, Linking.subject().field(0, "f", "I")
                .method(0, "<init>()V", 4, 4, code, handlers, Linking.stackMap(frames)));
    }

    static void constructor(String label, String code) {
        constructor(label, code, "", "");
    }

    public static void main(String[] arguments) {
        Linking.code("copies", "()V", NEW + "dup dup astore_0" + SUPER + "checkcast C:T aload_0 checkcast C:T return");
        Linking.code("used early", "()V", NEW + "checkcast C:T return");
        Linking.code("returned early", "()Ljava/lang/Object;", NEW + "areturn");
        Linking.code("compared and locked early", "()V", NEW + "dup monitorenter ifnull s3 return", "", "s1 8");
        Linking.code("twice", "()V", NEW + "dup" + SUPER + SUPER + "return");
        Linking.code("another class's", "()V", "new C:T" + SUPER + "return");
        Linking.code("another object's", "()V", NEW + NEW + SUPER + "checkcast C:T return");
        Linking.code("null", "()V", "aconst_null" + SUPER + "return");
        Linking.code("through a loop", "()V", NEW + "iconst_0 ifeq s-1" + SUPER + "return", "", "s1 67 8 s0");
        Linking.code("new ahead of no class", "()V", "return" + SUPER + "new s999", "", "s1 65 8 s4");

        constructor("super", "aload_0" + SUPER + "return");
        constructor("this", "aload_0 invokespecial M:T:<init>:()V return");
        constructor("neither", "return");
        constructor("a stranger", "aload_0 invokespecial M:java/lang/String:<init>:()V return");
        constructor("own field first", "aload_0 iconst_0 putfield F:T:f:I aload_0" + SUPER + "return");
        constructor("undeclared field first", "aload_0 iconst_0 putfield F:T:g:I aload_0" + SUPER + "return");
        constructor("reading first", "aload_0 getfield F:T:f:I return");
        constructor("overwritten", "aconst_null astore_0 return");
        constructor("forgotten by a frame", "nop return", "", "s1 250 s1");
        constructor("loop first", "iconst_0 ifeq s-1 aload_0" + SUPER + "return", "", "s1 0");
        String guarded = "aload_0" + SUPER + "return athrow";
        String caught = " s1 7 C:java/lang/Throwable";
        constructor("handler that retries", guarded, "s0 s4 s5 s0", "s1 255 s5 s1 6" + caught);
        constructor("handler that uses it", guarded, "s1 s4 s5 s0", "s1 255 s5 s1 7 C:T" + caught);
        constructor("handler that forgets it", guarded, "s1 s4 s5 s0", "s1 255 s5 s0" + caught);
        constructor("handler afterwards", guarded, "s4 s5 s5 s0", "s1 255 s5 s1 7 C:T" + caught);
        Linking.code("handler that retries new", "()V", NEW + "dup astore_0" + SUPER + "return athrow", "s5 s8 s9 s0",
                "s1 255 s9 s1 8 s0" + caught);
    }
}
