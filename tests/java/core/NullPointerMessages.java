import java.util.function.Function;

/** What a NullPointerException says of each kind of instruction, and of each place that a null can come from. */
public class NullPointerMessages {
    static NullPointerMessages root;
    static int[] indexes = {0};
    NullPointerMessages next;
    NullPointerMessages[] many;
    long wide;

    void take(Object first, StringBuilder second, String[][] third, long fourth, Thread fifth) {}

    static <T> T nothing() {
        return null;
    }

    static int zero() {
        return 0;
    }

    static void show(Outcome.Action action) {
        Outcome.show("source", action);
    }

    /** With no LocalVariableTable. It is called with a null, a 0 and a null. */
    static void raw(String code, String handlers) {
        RawClass file = new RawClass(49, 1, "T", "java/lang/Object")
                .method(9, "m([IJ[I)V", 6, 6, code + " return", handlers)
                .method(9, "run()Ljava/lang/Object;", 4, 0,
                        "aconst_null lconst_0 aconst_null invokestatic M:T:m:([IJ[I)V aconst_null areturn", "");
        Outcome.show(code, () -> new Forge().add("T", file.bytes()).run("T"));
    }

    public static void main(String[] arguments) {
        NullPointerMessages loop = new NullPointerMessages();
        loop.next = loop;
        Object[][][][][][] deep = new Object[1][1][1][1][1][300];
        boolean yes = arguments.length == 0;
        show(() -> root.wide = 1);
        show(() -> loop.next.next.next.next.next.many.length);
        show(() -> loop.next.next.next.many[0]);
        show(() -> deep[0][0][0][0][0][200].hashCode());
        show(() -> deep[0][0][0][0][indexes[zero()]][zero() + 1].hashCode());
        show(() -> NullPointerMessages.<long[]>nothing()[0] = 1);
        show(() -> NullPointerMessages.<boolean[]>nothing()[0]);
        show(() -> NullPointerMessages.<double[]>nothing()[0]++);
        show(() -> NullPointerMessages.<Runnable>nothing().toString());
        show(() -> NullPointerMessages.<StringBuilder>nothing().append('c'));
        show(() -> (int) NullPointerMessages.<Integer>nothing());
        show(() -> (yes ? root : loop).next);
        show(() -> (yes ? loop : root).many.length);
        show(() -> new NullPointerMessages().next.next);
        show(() -> (new String[1])[0].length());
        show(() -> { root.take(null, null, null, 1, null); return 0; });
        show(() -> { throw NullPointerMessages.<Error>nothing(); });
        show(() -> { throw new NullPointerException(); });
        show(() -> { throw new NullPointerException("its own"); });
        show(() -> { throw NullPointerException.class.getConstructor().newInstance(); });
        show(() -> { System.arraycopy(null, 0, null, 0, 0); return 0; });
        show(() -> ((Function<String, Integer>) String::length).apply(null));
        show(() -> {
            try {
                return root.next;
            } catch (NullPointerException original) {
                throw original.fillInStackTrace();
            }
        });

        raw("aload_0 arraylength", "");
        raw("aload_3 arraylength", "");
        raw("aload_3 astore_0 aload_0 arraylength", "");
        raw("aload_3 astore 5 aload 5 monitorexit", "");
        raw("aconst_null arraylength", "");
        raw("aload_0 aload_3 swap iconst_0 dup_x2 pop dup2_x1 pop2 pop arraylength", "");
        raw("aload_0 iconst_0 dup2 pop2 lconst_0 dup2_x2 pop2 iaload", "");
        raw("iconst_0 ifne s5 aload_3 astore_0 aload_0 arraylength", "");
        raw("iconst_0 ifne s8 aload_3 astore_0 goto s3 aload_0 arraylength", "");
        raw("goto s6 aload_3 arraylength return goto s-3", "");
        raw("aload_3 astore_0 aconst_null athrow pop aload_0 arraylength", "s2 s4 s4 s0");
    }
}
