// options: -Xmx48m
import java.util.SplittableRandom;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** zlib works on pinned arrays, small and large, while another thread keeps both collectors busy. */
public class CriticalSections {
    static volatile boolean done;

    static void roundTrip(SplittableRandom random) throws Exception {
        byte[] text = new byte[random.nextBoolean() ? 50_000 : 300_000];
        random.nextBytes(text);
        byte[] packed = new byte[text.length + 1000];
        byte[] unpacked = new byte[text.length];
        try (Deflater deflater = new Deflater(); Inflater inflater = new Inflater()) {
            deflater.setInput(text);
            deflater.finish();
            inflater.setInput(packed, 0, deflater.deflate(packed));
            inflater.inflate(unpacked);
        }
        Expect.equal(text, unpacked);
    }

    public static void main(String[] arguments) throws Exception {
        Crew crew = new Crew();
        crew.start(() -> {
            while (!done) {
                Garbage.collect(3);
                System.gc();
            }
        });
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 40; i++) {
            roundTrip(random);
        }
        done = true;
        crew.join();
    }
}
