import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.constant.DynamicConstantDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;

/** A hidden class has no name that finds it, may join a nest, and carries class data. */
public class HiddenClasses {
    private static String secret() {
        return "secret";
    }

    static Object run(Lookup lookup) throws Throwable {
        return lookup.findStatic(lookup.lookupClass(), "run", MethodType.methodType(Object.class)).invoke();
    }

    public static void main(String[] args) throws Throwable {
        Lookup host = MethodHandles.lookup();
        byte[] file = Forge.build("Ghost", 0, "Object", Forge.runs(code -> Forge.make(code, "Ghost"))
                .andThen(builder -> builder.withField("fixed", CD_int, ACC_FINAL)));
        Lookup ghost = host.defineHiddenClass(file, true);
        Class<?> type = ghost.lookupClass();
        Outcome.show("name", type::getName);
        Outcome.show("array name", () -> type.arrayType().getName());
        Outcome.show("hidden, and its array", () -> type.isHidden() + " " + type.arrayType().isHidden());
        Outcome.show("names itself", () -> run(ghost).getClass() == type);
        Outcome.show("defined twice", () -> host.defineHiddenClass(file, false).lookupClass().getName().equals(type.getName()));
        Outcome.showKind("found by its name", () -> Class.forName(type.getName()));
        Outcome.showKind("found by its file's name", () -> Class.forName("Ghost"));
        Outcome.show("own host", () -> type.getNestHost() == type);
        Outcome.showKind("final field set", () -> {
            Field field = type.getDeclaredField("fixed");
            field.setAccessible(true);
            field.setInt(run(ghost), 1);
            return "set";
        });

        byte[] spy = Forge.build("Spy", 0, "Object", Forge.runs(code -> code.invokestatic(Forge.type("HiddenClasses"), "secret", Forge.TO_STRING)));
        Outcome.show("nest mate", () -> run(host.defineHiddenClass(spy, true, ClassOption.NESTMATE)));
        Outcome.showKind("outsider", () -> run(host.defineHiddenClass(spy, true)));

        byte[] reader = Forge.build("Reader", 0, "Object", Forge.runs(code -> code.ldc(DynamicConstantDesc.ofNamed(BSM_CLASS_DATA, DEFAULT_NAME, CD_String))));
        Outcome.show("class data", () -> run(host.defineHiddenClassWithClassData(reader, "data", true)));
    }
}
