// options: -Xbatch
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** What the compiler builds for itself gives what a plain loop gives, exceptions included. */
public class LibraryIntrinsics {
    static final Random RANDOM = new Random(1);
    static final Object[] THINGS = {null, "", 1, new int[0], new String[0], new Runnable[0][0], new StringBuilder()};
    static final Class<?>[] TYPES = {Object.class, CharSequence.class, Number.class, int[].class, Object[].class,
                                     Comparable[].class, Object[][].class, Cloneable.class, int.class};

    static void strings(int call) {
        char[] text = new char[call % 41];
        int hash = 0;
        for (int index = 0; index < text.length; index++) {
            text[index] = (char) ('a' + RANDOM.nextInt(RANDOM.nextInt(30) == 0 ? 400 : 4));
            hash = 31 * hash + text[index];
        }
        String string = new String(text);
        Warm.same(hash, string.hashCode(), "hashCode");
        Warm.same(true, Arrays.equals(text, string.toCharArray()), "compress and inflate");
        Warm.same(string, new String(string.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8), "UTF-8");
        int first = 0;
        while (first < text.length && text[first] != 'c') {
            first++;
        }
        Warm.same(first < text.length ? first : -1, string.indexOf('c'), "indexOf");
        if (text.length > 0) {
            char[] other = text.clone();
            int changed = RANDOM.nextInt(text.length);
            other[changed] ^= 1;
            Warm.same(changed, Arrays.mismatch(text, other), "mismatch");
            Warm.same(false, string.equals(new String(other)), "equals");
        }
    }

    static void copies(int call) {
        Object[] source = {"a", "b", 3, "d"};
        Object[] target = call % 2 == 0 ? new Object[4] : new String[4];
        int start = call % 7 - 1;
        int length = call % 5 - 1;
        Class<?> expected = start < 0 || length < 0 || start + length > 4 ? ArrayIndexOutOfBoundsException.class
                : call % 2 == 1 && start <= 2 && start + length > 2 ? ArrayStoreException.class : null;
        Warm.same(expected, Warm.thrownBy(() -> System.arraycopy(source, start, target, 0, length)), "arraycopy");
        if (expected == null && length > 0) {
            Warm.same(source[start + length - 1], target[length - 1], "last element copied");
        }
        Warm.same(target.getClass(), Arrays.copyOf(target, 9).getClass(), "copyOf");
        Warm.same(target.getClass(), target.clone().getClass(), "clone");
    }

    static String typeTable() {
        StringBuilder table = new StringBuilder();
        for (Object thing : THINGS) {
            for (Class<?> type : TYPES) {
                boolean isInstance = type.isInstance(thing);
                Warm.same(isInstance, thing != null && type.isAssignableFrom(thing.getClass()), "isAssignableFrom");
                if (!type.isPrimitive()) {
                    Object[] array = (Object[]) Array.newInstance(type, 1);
                    Warm.same(isInstance || thing == null, Warm.thrownBy(() -> array[0] = thing) == null, "store");
                }
                table.append(isInstance ? '1' : '0');
            }
            table.append(' ');
        }
        return table.toString();
    }

    public static void main(String[] args) {
        Warm.repeat(call -> {
            strings(call);
            copies(call);
            if (call % 50 == 0) {
                Warm.same("000000000 110000000 101000000 100100010 100011010 100010110 110000000 ", typeTable(), "types");
            }
        });
    }
}
