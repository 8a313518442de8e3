import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.attribute.PermittedSubclassesAttribute;
import java.lang.constant.ClassDesc;

/** Classes that do not fit together fail with the errors of JVMS 5.3.5, 5.4.3 and 6.5. */
public class LinkageErrors {
    static final ClassDesc A = Forge.type("A");
    static final ClassDesc I = Forge.type("I");

    static Forge library() {
        return new Forge()
                .add("I", Forge.INTERFACE, "Object", Forge.method(ACC_PUBLIC | ACC_ABSTRACT, null))
                .add("Static", ACC_PUBLIC, "Object", Forge.method(ACC_PUBLIC | ACC_STATIC, "static"))
                .add("Final", ACC_PUBLIC | ACC_FINAL, "Object")
                .add("A", ACC_PUBLIC, "Object", Forge.method(ACC_PUBLIC | ACC_FINAL, "A").andThen(builder -> builder
                        .withField("instance", CD_String, ACC_PUBLIC)
                        .withField("shared", CD_String, ACC_PUBLIC | ACC_STATIC | ACC_FINAL)));
    }

    static void definition() {
        Outcome.show("missing superclass", () -> library().add("B", 0, "Absent").loadClass("B"));
        Outcome.show("own superclass", () -> library().add("B", 0, "B").loadClass("B"));
        Outcome.show("circular interfaces", () -> library().add("J", Forge.INTERFACE, "Object K")
                .add("K", Forge.INTERFACE, "Object J").loadClass("J"));
        Outcome.show("extends interface", () -> library().add("B", 0, "I").loadClass("B"));
        Outcome.show("implements class", () -> library().add("B", 0, "Object A").loadClass("B"));
        Outcome.show("extends final", () -> library().add("B", 0, "Final").loadClass("B"));
        Outcome.show("overrides final", () -> library().add("B", 0, "A", Forge.method(ACC_PUBLIC, "B")).loadClass("B"));
        Outcome.show("wrong name", () -> library().add("B", Forge.build("C", 0, "Object", builder -> {})).loadClass("B"));
        Outcome.show("duplicate", () -> {
            byte[] file = Forge.build("B", 0, "Object", builder -> {});
            Forge forge = new Forge();
            forge.define("B", file, file.length);
            return forge.define(null, file, file.length);
        });
        Outcome.show("java package", () -> {
            byte[] file = Forge.build("java.lang.B", 0, "Object", builder -> {});
            return new Forge().define(null, file, file.length);
        });
        Forge sealed = library()
                .add("Sealed", ACC_PUBLIC, "Object", builder -> builder.with(PermittedSubclassesAttribute.ofSymbols(Forge.type("B"))))
                .add("B", 0, "Sealed").add("C", 0, "Sealed").add("p.D", 0, "Sealed");
        Outcome.show("permitted", () -> sealed.loadClass("B"));
        Outcome.show("not permitted", () -> sealed.loadClass("C"));
        Outcome.show("in another package", () -> sealed.loadClass("p.D"));
        Outcome.show("permitted name in another module", () -> new Forge("other", sealed).add("B", ACC_PUBLIC, "Sealed").loadClass("B"));
    }

    static void fields() {
        Outcome.show("missing field", () -> library().call(code -> code.getstatic(A, "absent", CD_int.arrayType())));
        Outcome.show("getstatic of instance field", () -> library().call(code -> code.getstatic(A, "instance", CD_String)));
        Outcome.show("getfield of static field", () -> library().call(code -> Forge.make(code, "A").getfield(A, "shared", CD_String)));
        Outcome.show("final field of another class", () -> library().call(code -> code.ldc("x").dup().putstatic(A, "shared", CD_String)));
        for (int version : new int[] {JAVA_8_VERSION, JAVA_9_VERSION}) {
            Outcome.show("final field outside initialiser, version " + version, () -> new Forge()
                    .add("B", ACC_PUBLIC, "Object", Forge.runs(code -> code.ldc("set").dup().putstatic(Forge.type("B"), "f", CD_String))
                            .andThen(builder -> builder.withVersion(version, 0).withField("f", CD_String, ACC_STATIC | ACC_FINAL)))
                    .run("B"));
        }
    }

    static void methods() {
        Outcome.show("missing method", () -> library().call(code -> code.invokestatic(A, "absent", Forge.TO_STRING)));
        Outcome.show("invokestatic of instance method", () -> library().call(code -> code.invokestatic(A, "m", Forge.TO_STRING)));
        Outcome.show("invokevirtual of static method",
                () -> library().call(code -> Forge.make(code, "Static").invokevirtual(Forge.type("Static"), "m", Forge.TO_STRING)));
        Outcome.show("invokevirtual of interface", () -> library().call(code -> code.aconst_null().invokevirtual(I, "m", Forge.TO_STRING)));
        Outcome.show("invokeinterface of class", () -> library().call(code -> code.aconst_null().invokeinterface(A, "m", Forge.TO_STRING)));
        Outcome.show("interface tag on class", () -> library().call(code -> code.invokestatic(Forge.type("Static"), "m", Forge.TO_STRING, true)));
        Outcome.show("receiver lacks interface", () -> library().call(code -> Forge.make(code, "A").invokeinterface(I, "m", Forge.TO_STRING)));
        Outcome.show("new of interface", () -> library().call(code -> Forge.make(code, "I")));
        Outcome.showKind("inherited constructor", () -> library().add("B", 0, "java.lang.Exception").call(code -> code
                .new_(Forge.type("B")).dup().ldc("x").invokespecial(Forge.type("B"), "<init>", MTD_void.insertParameterTypes(0, CD_String))));
    }

    static void failuresAreFinal() {
        Forge forge = new Forge().add("Caller", ACC_PUBLIC, "Object", Forge.runs(code -> code.ldc(Forge.type("Late"))));
        Outcome.show("before the class exists", () -> forge.run("Caller"));
        Outcome.show("once it exists", () -> forge.add("Late", ACC_PUBLIC, "Object").loadClass("Late"));
        Outcome.show("the same reference again", () -> forge.run("Caller"));
    }

    public static void main(String[] args) {
        definition();
        fields();
        methods();
        failuresAreFinal();
    }
}
