import java.lang.invoke.MethodHandles;
import java.util.Set;
import java.util.TreeSet;

/** Which references are assignable, which classes are loaded to find out, and who may use protected members. */
public class Assignability {
    static class Family extends Forge {
        final Set<String> requested = new TreeSet<>();

        Family() {
            add("p.Base", new RawClass(Linking.VERSION, Linking.PUBLIC, "p/Base", Linking.OBJECT)
                    .field(Linking.PROTECTED, "f", "I").method(Linking.PROTECTED, "m()V", 0, 1, "return", "")
                    .method(Linking.PROTECTED, "<init>()V", 1, 1, "aconst_null athrow", "").bytes());
            add("Sibling", new RawClass(Linking.VERSION, Linking.PUBLIC, "Sibling", "p/Base").bytes());
            add("Child", new RawClass(Linking.VERSION, Linking.PUBLIC, "Child", "T").bytes());
            add("Far", new RawClass(Linking.VERSION, Linking.INTERFACE, "Far", Linking.OBJECT).bytes());
            add("Near", new RawClass(Linking.VERSION, Linking.INTERFACE, "Near", Linking.OBJECT, "Far").bytes());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            requested.add(name);
            return super.loadClass(name, resolve);
        }
    }

    static void assign(String from, String to) {
        Family loader = new Family();
        Linking.show(from + " to " + to, loader,
                Linking.subject().method(Linking.STATIC, "m(" + from + ")" + to, 1, 1, "aload_0 areturn", ""));
        System.out.println("  loads " + loader.requested);
    }

    static void inherit(String receiver, String use) {
        Linking.show(receiver + " " + use, new Family(), new RawClass(Linking.VERSION, Linking.PUBLIC, "T", "p/Base", "Near")
                .method(Linking.STATIC, "m(" + receiver + ")V", 3, 1, "aload_0 " + use + " return", ""));
    }

    static Object defineHidden(String signature) throws IllegalAccessException {
        byte[] file = new RawClass(Linking.VERSION, Linking.PUBLIC, "Assignability", Linking.OBJECT)
                .method(0, signature, 1, 1, "aload_0 areturn", "").bytes();
        return MethodHandles.lookup().defineHiddenClass(file, true).lookupClass().isHidden();
    }

    public static void main(String[] arguments) {
        for (String pair : new String[] {
            "LMissing; LMissing;", "LMissing; Ljava/lang/Object;", "LMissing; LFar;", "LMissing; Lp/Base;", "LSibling; LMissing;",
            "LSibling; Lp/Base;", "Lp/Base; LSibling;", "LFar; Lp/Base;", "Ljava/lang/Object; LFar;", "[LSibling; [Lp/Base;",
            "[[LSibling; [Lp/Base;", "[LMissing; [LFar;", "[I LFar;", "[I Ljava/lang/Cloneable;", "[[I [Ljava/io/Serializable;",
            "[[I [Ljava/lang/Object;", "[I [Ljava/lang/Object;", "[B [Z", "[[I [I", "Ljava/lang/Object; [I", "[I LMissing;"}) {
            assign(pair.split(" ")[0], pair.split(" ")[1]);
        }
        for (String receiver : new String[] {"LT;", "LChild;", "LSibling;", "Lp/Base;"}) {
            inherit(receiver, "getfield F:p/Base:f:I");
            inherit(receiver, "iconst_0 putfield F:p/Base:f:I");
            inherit(receiver, "invokevirtual M:p/Base:m:()V");
            inherit(receiver, "invokespecial M:p/Base:m:()V");
        }
        inherit("LSibling;", "getfield F:Sibling:f:I");
        inherit("LT;", "new C:p/Base invokespecial M:p/Base:<init>:()V");
        inherit("LT;", "invokespecial M:Sibling:m:()V");
        inherit("LT;", "invokespecial I:Near:m:()V");
        inherit("LT;", "invokespecial I:Far:m:()V");
        inherit("LT;", "invokespecial M:Far:m:()V");
        inherit("LT;", "invokespecial I:java/lang/Object:notify:()V");
        String clone = "invokevirtual M:java/lang/Object:clone:()Ljava/lang/Object;";
        inherit("[I", clone);
        inherit("Ljava/lang/Object;", clone);
        Linking.show("Object.clone from an interface", new RawClass(Linking.VERSION, Linking.INTERFACE, "T", Linking.OBJECT)
                .method(Linking.PUBLIC | Linking.STATIC, "m(Ljava/lang/Object;)V", 1, 1, "aload_0 " + clone + " return", ""));
        Outcome.showKind("hidden class as Object", () -> defineHidden("m()Ljava/lang/Object;"));
        Outcome.showKind("hidden class as its namesake", () -> defineHidden("m()LAssignability;"));
    }
}
