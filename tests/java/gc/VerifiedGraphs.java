// options: -Xmx48m -Xmn2m -XX:+IgnoreUnrecognizedVMOptions -XX:+VerifyHeap -XX:ActiveProcessorCount=4
import java.util.HashMap;
import java.util.SplittableRandom;

/** With the verifier on, four collector threads trace a table whose entries keep changing generation. */
public class VerifiedGraphs {
    public static void main(String[] arguments) {
        SplittableRandom random = new SplittableRandom(7);
        HashMap<Integer, int[]> table = new HashMap<>();
        int[] versions = new int[60_000];
        for (int step = 1; step <= 400_000; step++) {
            int key = random.nextInt(versions.length);
            int[] value = new int[1 + key % 20];
            value[value.length - 1] = versions[key] = step;
            table.put(key, value);
            if (step % 150_000 == 0) {
                System.gc();
            }
        }
        for (int key = 0; key < versions.length; key++) {
            int[] value = table.get(key);
            Expect.equal(versions[key], value == null ? 0 : value[value.length - 1]);
        }
    }
}
