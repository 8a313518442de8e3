// options: -ea:ClassReflection$Point -da:java.util... -Djdk.reflect.useNativeAccessorOnly=true
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/** What reflection says of classes and members, and the VM's own reflective calls. */
public class ClassReflection {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.RECORD_COMPONENT, ElementType.PARAMETER, ElementType.TYPE_USE})
    @interface Mark {
        long number() default 1L << 40;

        String text() default "caf\u00e9";
    }

    sealed interface Shape permits Point {}

    @Mark(number = 2)
    protected record Point<T>(@Mark int x, List<T> labels) implements Shape {
        public Point {
            assert x >= 0;
        }
    }

    static double sum(long a, float b, Object c) throws java.io.IOException {
        return a + b + (c == null ? 0 : 1 / (int) c);
    }

    static Object unwrapped(Method method, Object receiver, Object... arguments) throws Throwable {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException wrapper) {
            return "wrapped " + wrapper.getTargetException().getClass().getSimpleName();
        }
    }

    static void structure() {
        class Local {}
        Outcome.show("modifiers", () -> Modifier.toString(Point.class.getModifiers()) + ", " + Modifier.toString(Point[][].class.getModifiers()));
        Outcome.show("primitive", () -> Modifier.toString(int.class.getModifiers()) + " " + int.class.getSuperclass() + " " + int.class.getModule());
        Outcome.show("array", () -> int[].class.getSuperclass() + " " + Arrays.toString(int[].class.getInterfaces()));
        Outcome.show("array subtypes", () -> List.of(Shape[].class.isAssignableFrom(Point[].class), Cloneable[].class.isAssignableFrom(int[][].class),
                Object[].class.isAssignableFrom(int[].class), long.class.isAssignableFrom(int.class), Object.class.isAssignableFrom(Shape.class)));
        Outcome.showKind("too many dimensions", () -> Class.forName("[".repeat(255) + "I").arrayType());
        Outcome.show("declaring", () -> Point.class.getDeclaringClass() + " " + Local.class.getDeclaringClass());
        Outcome.show("enclosing", () -> Local.class.getEnclosingMethod() + " " + Local.class.getSimpleName());
        Outcome.show("declared", () -> Arrays.stream(ClassReflection.class.getDeclaredClasses()).map(Class::getSimpleName).sorted().toList());
        Outcome.show("permitted", () -> Arrays.toString(Shape.class.getPermittedSubclasses()) + " " + Point.class.isSealed());
        Outcome.show("generic", Point.class::toGenericString);
        Outcome.show("annotation", () -> Point.class.getAnnotation(Mark.class).number() + " " + Point.class.getAnnotation(Mark.class).text().length());
        for (var component : Point.class.getRecordComponents()) {
            Outcome.show("component", () -> List.of(component.getGenericType(), component.getAccessor(), component.getAnnotations().length,
                    component.getAnnotatedType().getAnnotations().length));
        }
        Outcome.show("parameters", () -> Arrays.toString(Point.class.getConstructors()[0].getParameters()));
        Outcome.show("injected fields", () -> Arrays.stream(Class.class.getDeclaredFields()).anyMatch(field -> field.getName().contains("_id")));
        Outcome.show("assertions", () -> List.of(Point.class.desiredAssertionStatus(), Shape.class.desiredAssertionStatus(), List.class.desiredAssertionStatus()));
        Outcome.show("boot package", () -> Object.class.getPackage() + " " + Object.class.getPackage().isSealed());
    }

    static void calls() throws ReflectiveOperationException {
        Method sum = ClassReflection.class.getDeclaredMethod("sum", long.class, float.class, Object.class);
        Outcome.show("method", () -> sum);
        Outcome.show("widening", () -> unwrapped(sum, null, (byte) -1, 'a', null));
        Outcome.show("narrowing", () -> unwrapped(sum, null, 1.0, 1, null));
        Outcome.showKind("null for primitive", () -> unwrapped(sum, null, null, 1, null));
        Outcome.show("argument count", () -> unwrapped(sum, null, 1));
        Outcome.show("throwing", () -> unwrapped(sum, null, 1, 1, 0));
        Outcome.show("interface dispatch", () -> unwrapped(CharSequence.class.getMethod("charAt", int.class), "text", 2));
        Outcome.showKind("wrong receiver", () -> unwrapped(String.class.getMethod("length"), 1));
        Outcome.show("constructor", () -> Point.class.getConstructors()[0].newInstance((short) 3, List.of("a")));
        Outcome.show("invokeExact", () -> unwrapped(MethodHandle.class.getMethod("invokeExact", Object[].class),
                MethodHandles.zero(int.class), (Object) new Object[0]));
        Outcome.show("access mode", () -> unwrapped(VarHandle.class.getMethod("get", Object[].class),
                MethodHandles.arrayElementVarHandle(int[].class), (Object) new Object[0]));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        structure();
        calls();
    }
}
