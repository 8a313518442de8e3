// options: -Xmx31g
import java.util.TreeMap;

/** References whose top bit is set. The ballast takes up addresses, but no memory, since Dewar never touches it. */
public class HighAddresses {
    public static void main(String[] arguments) {
        boolean isBallastFree = System.getProperty("java.vm.name").startsWith("Dewar");
        long[][] ballast = new long[isBallastFree ? 3 : 0][];
        for (int i = 0; i < ballast.length; i++) {
            ballast[i] = new long[800_000_000];
            ballast[i][ballast[i].length - 1] = i + 1;
        }
        TreeMap<Integer, Object[]> map = new TreeMap<>();
        for (int i = 0; i < 300_000; i++) {
            Object[] value = {"#" + i, new byte[100]};
            synchronized (value) {
                map.put(i % 100_000, value.clone());
            }
            if (i % 120_000 == 0) {
                System.gc();
            }
        }
        map.forEach((key, value) -> Expect.equal("#" + (key + 200_000), value[0]));
        for (int i = 0; i < ballast.length; i++) {
            Expect.equal(i + 1L, ballast[i][ballast[i].length - 1]);
        }
    }
}
