// options: -Xmx32m
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** The heap can be filled almost to its limit, and is usable again afterwards. */
public class FullHeap {
    static final int MIB = 1 << 20;

    record Link(Link next, byte[] payload) {}

    static long fill(int payloadSize) {
        long bytes = 0;
        try {
            for (Link chain = null; ; bytes += payloadSize + 32) {
                chain = new Link(chain, new byte[payloadSize]);
            }
        } catch (OutOfMemoryError error) {
            return bytes;
        }
    }

    static void softReferencesGiveWay() {
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 2000; i++) {
            cache.add(new SoftReference<>(new byte[100_000]));
        }
        fill(1000);
        Expect.that(cache.stream().allMatch(entry -> entry.refersTo(null)), "all are cleared before the error");
    }

    static void largeArrayFitsAmongScatteredSurvivors() {
        List<byte[]> kept = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            kept.add(new byte[1000]);
        }
        System.gc();
        for (int i = 0; i < kept.size(); i++) {
            if (i % 50 != 0) {
                kept.set(i, null);
            }
        }
        Expect.equal(20 * MIB, new byte[20 * MIB].length);
        Expect.equal(1000, kept.get(50).length);
    }

    public static void main(String[] arguments) {
        for (int size : new int[] {200, 5000, 200}) {
            long bytes = fill(size);
            Expect.that(bytes > 24 * MIB && bytes < 33 * MIB, bytes + " bytes fitted");
        }
        softReferencesGiveWay();
        largeArrayFitsAmongScatteredSurvivors();
        Expect.equal("Java heap space", Expect.thrown(OutOfMemoryError.class, () -> Garbage.sink = new long[8 * MIB]).getMessage());
        Expect.equal("Requested array size exceeds VM limit",
                Expect.thrown(OutOfMemoryError.class, () -> Garbage.sink = new byte[Integer.MAX_VALUE]).getMessage());
    }
}
