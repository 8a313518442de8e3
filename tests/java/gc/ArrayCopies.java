import java.lang.reflect.Array;
import java.util.SplittableRandom;

/** System.arraycopy against a model, and the messages of it and of java.lang.reflect.Array. */
public class ArrayCopies {
    static Object element(Class<?> type, int number) {
        if (type == char.class) {
            return (char) number;
        }
        return type == Object.class ? (Object) ("#" + number) : (Object) (byte) number;
    }

    static void overlappingCopies(Class<?> type, SplittableRandom random) {
        Object array = Array.newInstance(type, 100);
        Object[] model = new Object[100];
        for (int round = 0; round < 200; round++) {
            for (int i = 0; i < model.length; i++) {
                Array.set(array, i, element(type, i));
                model[i] = Array.get(array, i);
            }
            int length = random.nextInt(90);
            int from = random.nextInt(101 - length);
            int to = random.nextInt(101 - length);
            System.arraycopy(array, from, array, to, length);
            for (int i = 0; i < model.length; i++) {
                Expect.equal(model[i >= to && i < to + length ? i - to + from : i], Array.get(array, i));
            }
        }
    }

    static void show(Expect.Action action) {
        System.out.println(Expect.thrown(RuntimeException.class, action));
    }

    public static void main(String[] arguments) {
        SplittableRandom random = new SplittableRandom(3);
        for (Class<?> type : new Class<?>[] {byte.class, char.class, int.class, long.class, double.class, Object.class}) {
            overlappingCopies(type, random);
        }
        String[] strings = new String[3];
        show(() -> System.arraycopy(new Object[] {"a", 1, "c"}, 0, strings, 0, 3));
        Expect.equal(new String[] {"a", null, null}, strings);
        show(() -> System.arraycopy(new Integer[] {1}, 0, strings, 0, 1));
        show(() -> System.arraycopy("text", 0, strings, 0, 1));
        show(() -> System.arraycopy(strings, 0, "text", 0, 1));
        show(() -> System.arraycopy(new int[1], 0, new long[1], 0, 1));
        show(() -> System.arraycopy(new int[1], 0, strings, 0, 1));
        show(() -> System.arraycopy(strings, 0, new int[1], 0, 1));
        show(() -> System.arraycopy(strings, -1, strings, 0, 1));
        show(() -> System.arraycopy(new int[2], 0, new int[3], -1, 1));
        show(() -> System.arraycopy(new int[2], 0, new int[3], 0, -1));
        show(() -> System.arraycopy(new int[2], Integer.MAX_VALUE, new int[3], 0, 2));
        show(() -> System.arraycopy(new int[4], 0, new int[3], 1, 3));
        show(() -> Array.getLength("text"));
        show(() -> Array.get(strings, 3));
        show(() -> Array.getInt(strings, 0));
        show(() -> Array.getInt(new long[1], 0));
        show(() -> Array.set(strings, 0, 1));
        show(() -> Array.set(new int[1], 0, null));
        show(() -> Array.set(new int[1], 0, 1L));
        show(() -> Array.setLong(new int[1], 0, 1));
        show(() -> Array.newInstance(void.class, 1));
        show(() -> Array.newInstance(int.class, 0, -2));
        show(() -> Array.newInstance(int.class, new int[0]));
    }
}
