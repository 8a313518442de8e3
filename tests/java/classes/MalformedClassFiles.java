import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.io.InputStream;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.attribute.ConstantValueAttribute;
import java.lang.classfile.attribute.InnerClassInfo;
import java.lang.classfile.attribute.InnerClassesAttribute;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.constant.MethodTypeDesc;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Format checking (JVMS 4.8) refuses a bad class file with a message that names the fault. */
public class MalformedClassFiles {
    static Object define(byte[] file) {
        return new Forge().define("A", file, file.length);
    }

    static byte[] with(Consumer<ClassBuilder> members) {
        return Forge.build("A", ACC_PUBLIC, "Object", members);
    }

    static void show(String label, Consumer<ClassBuilder> members) {
        Outcome.show(label, () -> define(with(members)));
    }

    /** Overwrites a Utf8 entry with as many other bytes. */
    static byte[] respelt(byte[] file, String text, String replacement) {
        int start = new String(file, StandardCharsets.ISO_8859_1).indexOf(text);
        for (int i = 0; i < replacement.length(); i++) {
            file[start + i] = (byte) replacement.charAt(i);
        }
        return file;
    }

    static Object everyTruncation() throws Exception {
        try (InputStream stream = MalformedClassFiles.class.getResourceAsStream("MalformedClassFiles.class")) {
            byte[] file = stream.readAllBytes();
            Forge forge = new Forge();
            TreeSet<String> outcomes = new TreeSet<>();
            for (int length = 0; length < file.length; length++) {
                try {
                    outcomes.add(forge.define(null, file, length).toString());
                } catch (LinkageError error) {
                    outcomes.add(error.getClass().getSimpleName());
                }
            }
            return outcomes;
        }
    }

    public static void main(String[] args) {
        byte[] good = with(builder -> {});
        Outcome.show("every truncation", MalformedClassFiles::everyTruncation);
        Outcome.show("one byte short", () -> define(Arrays.copyOf(good, good.length - 1)));
        Outcome.show("one byte over", () -> define(Arrays.copyOf(good, good.length + 1)));
        Outcome.show("magic", () -> define(respelt(good.clone(), "\u00ca\u00fe", "PK")));
        for (int[] version : new int[][] {{44, 0}, {45, 3}, {55, 7}, {56, 7}, {68, 65535}, {69, 65535}, {70, 0}}) {
            show("version " + version[0] + "." + version[1], builder -> builder.withVersion(version[0], version[1]));
        }
        show("abstract and final", builder -> builder.withFlags(ACC_ABSTRACT | ACC_FINAL));
        show("module", builder -> builder.withFlags(ACC_MODULE));
        show("nested module", builder -> builder.with(InnerClassesAttribute.of(
                InnerClassInfo.of(Forge.type("B"), Optional.empty(), Optional.empty(), ACC_MODULE))));
        MethodTypeDesc toInt = MethodTypeDesc.of(CD_int);
        show("unused constructor with a result", builder -> builder.constantPool().nameAndTypeEntry("<init>", toInt));
        show("constructor with a result", builder -> builder.constantPool().methodRefEntry(CD_Object, "<init>", toInt));
        show("constructor in an interface", builder -> builder.withFlags(Forge.INTERFACE).withMethod("<init>", toInt, ACC_PUBLIC | ACC_ABSTRACT, method -> {}));
        show("empty class name", builder -> builder.constantPool()
                .nameAndTypeEntry(builder.constantPool().utf8Entry("m"), builder.constantPool().utf8Entry("(L;)V")));
        show("bracket in a class name", builder -> builder.constantPool()
                .nameAndTypeEntry(builder.constantPool().utf8Entry("m"), builder.constantPool().utf8Entry("(ILa[b;)V")));
        show("host and members", builder -> builder.with(NestHostAttribute.of(CD_List)).with(NestMembersAttribute.ofSymbols(CD_Map)));
        show("members and host", builder -> builder.with(NestMembersAttribute.ofSymbols(CD_Map)).with(NestHostAttribute.of(CD_List)));
        byte[] hosted = with(builder -> builder.with(NestHostAttribute.of(CD_List)));
        hosted[hosted.length - 1] = 0;
        Outcome.show("host that is no class", () -> define(hosted));
        show("final and volatile", builder -> builder.withField("f", CD_int, ACC_FINAL | ACC_VOLATILE));
        show("private and abstract", Forge.method(ACC_PRIVATE | ACC_ABSTRACT, null));
        show("field name", builder -> builder.withField("a.b", CD_int, 0));
        show("method name", builder -> builder.withMethod("<m>", MTD_void, ACC_NATIVE, method -> {}));
        show("void field", builder -> builder.withField("f", CD_void, 0));
        show("no code", builder -> builder.withMethod("m", MTD_void, 0, method -> {}));
        show("native with code", Forge.method(ACC_NATIVE, "x"));
        show("duplicate field", builder -> builder.withField("f", CD_int, 0).withField("f", CD_int, 0));
        show("duplicate method", Forge.method(0, "x").andThen(Forge.method(0, "y")));
        show("duplicate interface", builder -> builder.withInterfaceSymbols(CD_List, CD_List));
        show("constant of another type", builder -> builder.withField("f", CD_int, field -> field.withFlags(ACC_STATIC).with(ConstantValueAttribute.of(1L))));
        Outcome.show("encoding", () -> define(respelt(with(Forge.method(0, "text")), "text", "t\u00c0xt")));
        Outcome.show("class name", () -> define(respelt(good.clone(), "java/lang", "java//ang")));
    }
}
