// options: -Xmx2g
import java.util.ArrayList;
import java.util.List;

/** The heap grows with live data, and shrinks with it. */
public class HeapFollowsLiveData {
    static long committedMib() {
        return Runtime.getRuntime().totalMemory() >> 20;
    }

    public static void main(String[] arguments) {
        System.gc();
        List<byte[]> kept = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            kept.add(new byte[100_000]);
        }
        Expect.that(committedMib() >= 285, "it holds the live data");
        kept.clear();
        System.gc();
        // The most that the sizing rules allow an empty heap, however slow the collections were.
        Expect.that(committedMib() < 180, committedMib() + " MiB after the data died");
    }
}
