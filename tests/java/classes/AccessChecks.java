import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.constant.ClassDesc;
import java.util.Arrays;
import java.util.function.Consumer;

/** JVMS 5.4.4: packages, loaders, subclasses, nests and modules. */
public class AccessChecks {
    static final ClassDesc TARGET = Forge.type("p.Target");
    static final Consumer<ClassBuilder> CALLS_STATIC = Forge.runs(code -> code.invokestatic(TARGET, "m", Forge.TO_STRING));

    static Forge target(int methodFlags) {
        return new Forge().add("p.Target", ACC_PUBLIC, "Object", Forge.method(methodFlags, "reached"));
    }

    static Object callFrom(Forge forge, String caller, String superclass) throws Throwable {
        return forge.add(caller, ACC_PUBLIC, superclass, CALLS_STATIC).run(caller);
    }

    static void members() {
        Outcome.show("private", () -> callFrom(target(ACC_STATIC | ACC_PRIVATE), "p.User", "Object"));
        Outcome.show("same package", () -> callFrom(target(ACC_STATIC), "p.User", "Object"));
        Outcome.show("other package", () -> callFrom(target(ACC_STATIC), "q.User", "p.Target"));
        Outcome.show("other loader", () -> callFrom(new Forge("child", target(ACC_STATIC)), "p.User", "Object"));
        Outcome.show("protected from subclass", () -> callFrom(target(ACC_STATIC | ACC_PROTECTED), "q.User", "p.Target"));
        Outcome.show("protected from stranger", () -> callFrom(target(ACC_STATIC | ACC_PROTECTED), "q.User", "Object"));
        Outcome.show("protected through sibling", () -> target(ACC_PROTECTED).add("q.Sibling", ACC_PUBLIC, "p.Target")
                .add("q.User", ACC_PUBLIC, "p.Target",
                        Forge.runs(code -> Forge.make(code, "q.Sibling").invokevirtual(Forge.type("q.Sibling"), "m", Forge.TO_STRING)))
                .run("q.User"));
        Outcome.show("private field", () -> new Forge().call(code -> code.ldc("x").getfield(CD_String, "value", CD_byte.arrayType())));
    }

    static void classes() {
        ClassDesc hidden = Forge.type("p.Inside");
        Outcome.show("class", () -> new Forge().add("p.Inside", 0, "Object").call(code -> code.ldc(hidden)));
        Outcome.show("array", () -> new Forge().add("p.Inside", 0, "Object").call(code -> code.ldc(hidden.arrayType(2))));
        Outcome.show("superclass", () -> new Forge().add("p.Inside", ACC_ABSTRACT, "Object").add("B", 0, "p.Inside").loadClass("B"));
        Outcome.show("superinterface", () -> new Forge().add("p.Inside", ACC_INTERFACE | ACC_ABSTRACT, "Object")
                .add("B", 0, "Object p.Inside").loadClass("B"));
        Outcome.show("package not exported", () -> new Forge().call(code -> code.ldc(Forge.type("jdk.internal.misc.VM"))));
        Outcome.show("superclass not exported", () -> new Forge().add("B", 0, "jdk.internal.misc.VM").loadClass("B"));
    }

    static Forge nest(String member, String... listed) {
        return new Forge()
                .add("p.Target", ACC_PUBLIC, "Object", Forge.method(ACC_STATIC | ACC_PRIVATE, "reached").andThen(builder -> builder
                        .with(NestMembersAttribute.ofSymbols(Arrays.stream(listed).map(Forge::type).toList()))))
                .add(member, ACC_PUBLIC, "Object", CALLS_STATIC.andThen(builder -> builder.with(NestHostAttribute.of(TARGET))));
    }

    static void nests() {
        Outcome.show("nest mate", () -> nest("p.User", "p.User").run("p.User"));
        Outcome.show("not listed", () -> nest("p.User", "p.Other").run("p.User"));
        Outcome.show("listed from another package", () -> nest("q.User", "q.User").run("q.User"));
        Outcome.show("host missing", () -> callFrom(new Forge().add("p.Target", ACC_PUBLIC, "Object", Forge.method(ACC_STATIC | ACC_PRIVATE, "")
                .andThen(builder -> builder.with(NestHostAttribute.of(Forge.type("p.Absent"))))), "p.User", "Object"));
        Outcome.show("host of a pretender", () -> nest("p.User", "p.Other").loadClass("p.User").getNestHost());
        Outcome.show("members that exist", () -> Arrays.toString(nest("p.User", "p.Absent", "p.User").loadClass("p.User").getNestMembers()));
    }

    public static void main(String[] args) {
        members();
        classes();
        nests();
    }
}
