// options: -XX:AutoBoxCacheMax=1000
public class IntegerCache {
    public static void main(String[] args) {
        for (int round = 0; round < 20_000; round++) {
            int value = round % 2000;
            Expect.equal(value <= 1000, Integer.valueOf(value) == Integer.valueOf(value));
        }
    }
}
