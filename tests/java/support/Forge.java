import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_INTERFACE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A loader of classes that no compiler would write. Its own classes take precedence over its parent's. */
public class Forge extends ClassLoader {
    public static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    public static final MethodTypeDesc TO_STRING = MethodTypeDesc.of(CD_String);
    public static final MethodTypeDesc TO_OBJECT = MethodTypeDesc.of(CD_Object);

    private final Map<String, byte[]> files = new HashMap<>();

    public Forge() {
        this("forge", ClassLoader.getSystemClassLoader());
    }

    public Forge(String name, ClassLoader parent) {
        super(name, parent);
    }

    public static ClassDesc type(String name) {
        return ClassDesc.of(name);
    }

    /** `supertypes` is the superclass and then the interfaces, separated by spaces. A class gets a constructor. */
    public static byte[] build(String name, int flags, String supertypes, Consumer<ClassBuilder> members) {
        ClassDesc[] supers = Arrays.stream(supertypes.split(" "))
                .map(each -> each.equals("Object") ? CD_Object : type(each)).toArray(ClassDesc[]::new);
        return ClassFile.of(ClassFile.StackMapsOption.STACK_MAPS_WHEN_REQUIRED).build(type(name), builder -> {
            builder.withFlags(flags).withSuperclass(supers[0]);
            builder.withInterfaceSymbols(Arrays.copyOfRange(supers, 1, supers.length));
            members.accept(builder);
            if ((flags & ACC_INTERFACE) == 0) {
                builder.withMethodBody("<init>", MTD_void, ACC_PUBLIC,
                        code -> code.aload(0).invokespecial(supers[0], "<init>", MTD_void).return_());
            }
        });
    }

    /** Declares `String m()`, which returns `result` unless it is abstract. */
    public static Consumer<ClassBuilder> method(int flags, String result) {
        return builder -> builder.withMethod("m", TO_STRING, flags, method -> {
            if ((flags & ACC_ABSTRACT) == 0) {
                method.withCode(code -> code.ldc(result).areturn());
            }
        });
    }

    /** Declares `static Object run()`, which returns what `body` leaves on the stack. */
    public static Consumer<ClassBuilder> runs(Consumer<CodeBuilder> body) {
        return builder -> builder.withMethodBody("run", TO_OBJECT, ACC_PUBLIC | ACC_STATIC, body.andThen(CodeBuilder::areturn));
    }

    public static CodeBuilder make(CodeBuilder code, String name) {
        return code.new_(type(name)).dup().invokespecial(type(name), "<init>", MTD_void);
    }

    public Forge add(String name, byte[] file) {
        files.put(name, file);
        return this;
    }

    public Forge add(String name, int flags, String supertypes, Consumer<ClassBuilder> members) {
        return add(name, build(name, flags, supertypes, members));
    }

    public Forge add(String name, int flags, String supertypes) {
        return add(name, flags, supertypes, builder -> {});
    }

    public Class<?> define(String name, byte[] file, int length) {
        return defineClass(name, file, 0, length);
    }

    /** Runs `body` in a new class called Caller. */
    public Object call(Consumer<CodeBuilder> body) throws Throwable {
        return add("Caller", ACC_PUBLIC, "Object", runs(body)).run("Caller");
    }

    public Object run(String name) throws Throwable {
        try {
            return loadClass(name).getMethod("run").invoke(null);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] file = files.get(name);
        if (file == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : define(name, file, file.length);
    }
}
