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
        for (int i = 0; i < 200_000; i++) {
            kept.add(new byte[1000]);
        }
        Expect.that(committedMib() >= 190, "it holds the live data");
        kept.clear();
        System.gc();
        Expect.that(committedMib() < 100, committedMib() + " MiB after the data died");
    }
}
