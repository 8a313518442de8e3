import static java.lang.classfile.ClassFile.*;

import java.lang.classfile.ClassBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.function.Consumer;

/** Two loaders that share a member must agree on the classes in its descriptor (JVMS 5.3.4). */
public class LoaderConstraints {
    static final ClassDesc OWNER = Forge.type("Owner");
    static final ClassDesc TOKEN = Forge.type("Token");
    static final MethodTypeDesc TO_TOKENS = MethodTypeDesc.of(TOKEN.arrayType());

    final Forge parent = new Forge("parent", null)
            .add("Token", ACC_PUBLIC, "Object")
            .add("Source", Forge.INTERFACE, "Object", getter("get", ACC_PUBLIC))
            .add("Owner", ACC_PUBLIC, "Object", getter("get", ACC_PUBLIC).andThen(getter("make", ACC_PUBLIC | ACC_STATIC))
                    .andThen(builder -> builder.withField("token", TOKEN, ACC_PUBLIC | ACC_STATIC)));
    final Forge child = new Forge("child", parent).add("Token", ACC_PUBLIC, "Object");

    static Consumer<ClassBuilder> getter(String name, int flags) {
        return builder -> builder.withMethodBody(name, TO_TOKENS, flags, code -> code.aconst_null().areturn());
    }

    static Forge afterBothLoaded() throws ClassNotFoundException {
        LoaderConstraints loaders = new LoaderConstraints();
        loaders.parent.loadClass("Token");
        loaders.child.loadClass("Token");
        return loaders.child;
    }

    static Object initialize(Forge forge, String supertypes) throws ClassNotFoundException {
        return Class.forName("Sub", true, forge.add("Sub", ACC_PUBLIC, supertypes, getter("get", ACC_PUBLIC)));
    }

    public static void main(String[] args) {
        Outcome.show("field", () -> afterBothLoaded().call(code -> code.getstatic(OWNER, "token", TOKEN)));
        Outcome.show("method", () -> afterBothLoaded().call(code -> code.invokestatic(OWNER, "make", TO_TOKENS)));
        Outcome.show("override", () -> initialize(afterBothLoaded(), "Owner"));
        Outcome.show("implementation", () -> initialize(afterBothLoaded(), "Object Source"));

        LoaderConstraints early = new LoaderConstraints();
        Outcome.show("neither has loaded it", () -> early.child.call(code -> code.getstatic(OWNER, "token", TOKEN)));
        Outcome.show("the first to load it", () -> early.child.loadClass("Token"));
        Outcome.show("the second", () -> early.parent.loadClass("Token"));

        LoaderConstraints linked = new LoaderConstraints();
        Forge sibling = new Forge("sibling", linked.parent).add("Token", ACC_PUBLIC, "Object");
        Outcome.show("child constrained", () -> linked.child.call(code -> code.getstatic(OWNER, "token", TOKEN)));
        Outcome.show("sibling constrained", () -> sibling.call(code -> code.getstatic(OWNER, "token", TOKEN)));
        Outcome.show("sibling loads it", () -> sibling.loadClass("Token"));
        Outcome.showKind("constraints are transitive", () -> linked.child.loadClass("Token"));
    }
}
