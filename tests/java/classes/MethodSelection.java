import static java.lang.classfile.ClassFile.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Overriding (JVMS 5.4.5) and selection (5.4.6), in the hierarchies that javac refuses. */
public class MethodSelection {
    static final int DEFAULT = ACC_PUBLIC;
    static final int ABSTRACT = ACC_PUBLIC | ACC_ABSTRACT;

    /** Makes a chain of classes that each declare m, and calls it on the last through each of them in turn. */
    static String chain(Object... namesAndFlags) throws Throwable {
        Forge forge = new Forge();
        String last = "Object";
        for (int i = 0; i < namesAndFlags.length; i += 2) {
            String name = (String) namesAndFlags[i];
            forge.add(name, ACC_PUBLIC, last, Forge.method((int) namesAndFlags[i + 1], name));
            last = name;
        }
        StringBuilder selected = new StringBuilder();
        for (int i = 0; i < namesAndFlags.length; i += 2) {
            String named = (String) namesAndFlags[i];
            String receiver = last;
            if (((int) namesAndFlags[i + 1] & ACC_PRIVATE) == 0) {
                forge.add(named + "User", ACC_PUBLIC, "Object",
                        Forge.runs(code -> Forge.make(code, receiver).invokevirtual(Forge.type(named), "m", Forge.TO_STRING)));
                selected.append(named).append('=').append(forge.run(named + "User")).append(' ');
            }
        }
        return selected.toString().trim();
    }

    static void classes() {
        Outcome.show("package-private elsewhere", () -> chain("p.A", 0, "q.B", 0));
        Outcome.show("back in the package", () -> chain("p.A", 0, "q.B", 0, "p.C", 0));
        Outcome.show("transitive", () -> chain("p.A", 0, "p.B", ACC_PUBLIC, "q.C", ACC_PUBLIC));
        Outcome.show("public beside package-private", () -> chain("p.A", 0, "q.B", ACC_PUBLIC, "r.C", ACC_PUBLIC));
        Outcome.show("two slots at once", () -> chain("p.A", 0, "q.B", ACC_PUBLIC, "p.C", ACC_PUBLIC, "r.D", ACC_PUBLIC));
        Outcome.show("narrowed", () -> chain("p.A", ACC_PUBLIC, "q.B", 0, "r.C", ACC_PUBLIC));
        Outcome.show("narrowed, before Java 7", () -> new Forge()
                .add("p.A", ACC_PUBLIC, "Object", Forge.method(ACC_PUBLIC, "p.A")).add("p.B", ACC_PUBLIC, "p.A", Forge.method(0, "p.B"))
                .add("q.C", ACC_PUBLIC, "p.B", Forge.method(ACC_PUBLIC, "q.C").andThen(builder -> builder.withVersion(50, 0)))
                .call(code -> Forge.make(code, "q.C").invokevirtual(Forge.type("p.A"), "m", Forge.TO_STRING)));
        Outcome.show("private between", () -> chain("p.A", ACC_PUBLIC, "p.B", ACC_PRIVATE, "p.C", ACC_PUBLIC));
        Outcome.show("final elsewhere", () -> chain("p.A", ACC_FINAL, "q.B", ACC_PUBLIC));
    }

    static Forge interfaces() {
        return new Forge()
                .add("I", Forge.INTERFACE, "Object", Forge.method(DEFAULT, "I"))
                .add("Refined", Forge.INTERFACE, "Object I", Forge.method(DEFAULT, "Refined"))
                .add("Rival", Forge.INTERFACE, "Object", Forge.method(DEFAULT, "Rival"))
                .add("Withdrawn", Forge.INTERFACE, "Object I", Forge.method(ABSTRACT, null))
                .add("Abstract", Forge.INTERFACE, "Object", Forge.method(ABSTRACT, null))
                .add("Plain", Forge.INTERFACE, "Object I")
                .add("Base", ACC_PUBLIC, "Object", Forge.method(ACC_PUBLIC, "Base"))
                .add("Private", ACC_PUBLIC, "Object", Forge.method(ACC_PRIVATE, "Private"))
                .add("Protected", ACC_PUBLIC, "Object", Forge.method(ACC_PROTECTED, "Protected"));
    }

    static Object throughInterface(String supertypes, String named) throws Throwable {
        return interfaces().add("C", ACC_PUBLIC, supertypes)
                .call(code -> Forge.make(code, "C").invokeinterface(Forge.type(named), "m", Forge.TO_STRING));
    }

    static Object throughClass(int flags, String supertypes) throws Throwable {
        return interfaces().add("C", flags, supertypes)
                .call(code -> Forge.make(code, "C").invokevirtual(Forge.type("C"), "m", Forge.TO_STRING));
    }

    static Object throughSuper(String supertypes, String named, boolean isInterface) throws Throwable {
        return interfaces().add("Both", ACC_PUBLIC, "Object I Rival").add("Middle", ACC_PUBLIC, "Base", Forge.method(ACC_PUBLIC, "Middle"))
                .add("C", ACC_PUBLIC, supertypes,
                        Forge.runs(code -> Forge.make(code, "C").invokespecial(Forge.type(named), "m", Forge.TO_STRING, isInterface)))
                .run("C");
    }

    static Forge protectedImplementation() {
        return interfaces().add("Parent", ACC_PUBLIC | ACC_ABSTRACT, "Object Abstract")
                .add("C", ACC_PUBLIC, "Parent", Forge.method(ACC_PROTECTED, "protected"));
    }

    static Object protectedThroughHandle() throws Throwable {
        Forge forge = protectedImplementation();
        return MethodHandles.lookup().findVirtual(forge.loadClass("Parent"), "m", MethodType.methodType(String.class))
                .invoke(forge.loadClass("C").getConstructor().newInstance());
    }

    static void defaults() {
        Outcome.show("made abstract again", () -> interfaces()
                .add("Middle", ACC_PUBLIC | ACC_ABSTRACT, "Base", Forge.method(ACC_PUBLIC | ACC_ABSTRACT, null))
                .add("C", ACC_PUBLIC, "Middle")
                .call(code -> Forge.make(code, "C").invokevirtual(Forge.type("Base"), "m", Forge.TO_STRING)));
        Outcome.show("not public, through a class", () -> protectedImplementation()
                .call(code -> Forge.make(code, "C").invokevirtual(Forge.type("Parent"), "m", Forge.TO_STRING)));
        Outcome.show("not public, through a handle", MethodSelection::protectedThroughHandle);
        Outcome.show("most specific", () -> throughInterface("Object I Refined Plain", "I"));
        Outcome.show("class wins", () -> throughInterface("Base Refined", "I"));
        Outcome.show("default beside abstract", () -> throughInterface("Object Abstract I", "Abstract"));
        Outcome.show("private is skipped", () -> throughInterface("Private I", "I"));
        Outcome.showKind("conflict", () -> throughClass(ACC_PUBLIC, "Object I Rival"));
        Outcome.showKind("withdrawn", () -> throughInterface("Object I Withdrawn", "I"));
        Outcome.show("unimplemented", () -> throughInterface("Object Abstract", "Abstract"));
        Outcome.show("not public", () -> throughInterface("Protected Abstract", "Abstract"));
        Outcome.show("invokevirtual", () -> throughClass(ACC_PUBLIC, "Object Plain Refined"));
        Outcome.show("invokevirtual in final class", () -> throughClass(ACC_PUBLIC | ACC_FINAL, "Object Plain Refined"));
        Outcome.showKind("abstract in final class", () -> throughClass(ACC_PUBLIC | ACC_FINAL, "Object Abstract"));
        Outcome.show("Object's method through interface", () -> interfaces().add("C", ACC_PUBLIC, "Object I")
                .call(code -> Forge.make(code, "C").invokeinterface(Forge.type("I"), "toString", Forge.TO_STRING)));
    }

    static void special() {
        Outcome.show("nearest superclass", () -> throughSuper("Middle", "Base", false));
        Outcome.show("inherited default", () -> throughSuper("Object Plain", "Plain", true));
        Outcome.showKind("abstract super", () -> throughSuper("Object Withdrawn", "Withdrawn", true));
        Outcome.showKind("conflict in super", () -> throughSuper("Both", "Both", false));
    }

    public static void main(String[] args) {
        classes();
        defaults();
        special();
    }
}
