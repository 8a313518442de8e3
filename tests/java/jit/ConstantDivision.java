// options: -Xbatch
import java.math.BigInteger;
import java.util.Random;

/** Division by a constant becomes a multiplication, which must round as the instruction does. */
public class ConstantDivision {
    static final long[] EDGES = {0, 1, -1, 6, 7, -7, Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};

    static void check(long dividend, long divisor, long quotient, long remainder) {
        BigInteger[] expected = BigInteger.valueOf(dividend).divideAndRemainder(BigInteger.valueOf(divisor));
        if (expected[0].longValue() != quotient || expected[1].longValue() != remainder) {
            throw new AssertionError(dividend + " / " + divisor + " gave " + quotient + " and " + remainder);
        }
    }

    static void ints(int n) {
        check(n, 1, n / 1, n % 1);
        check(n, 2, n / 2, n % 2);
        check(n, 3, n / 3, n % 3);
        check(n, 7, n / 7, n % 7);
        check(n, -7, n / -7, n % -7);
        check(n, 641, n / 641, n % 641);
        check(n, 1 << 30, n / (1 << 30), n % (1 << 30));
        check(n, Integer.MAX_VALUE, n / Integer.MAX_VALUE, n % Integer.MAX_VALUE);
        check(n, Integer.MIN_VALUE, n / Integer.MIN_VALUE, n % Integer.MIN_VALUE);
        check(n & 0xffff, 16, (n & 0xffff) / 16, (n & 0xffff) % 16);
    }

    static void longs(long n) {
        check(n, -1, n / -1, n % -1);
        check(n, 3, n / 3, n % 3);
        check(n, 7, n / 7, n % 7);
        check(n, 1000, n / 1000, n % 1000);
        check(n, 1L << 40, n / (1L << 40), n % (1L << 40));
        check(n, (1L << 62) + 1, n / ((1L << 62) + 1), n % ((1L << 62) + 1));
        check(n, Long.MAX_VALUE, n / Long.MAX_VALUE, n % Long.MAX_VALUE);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Warm.repeat(call -> {
            for (long value : new long[] {EDGES[call % EDGES.length], random.nextLong() >> call}) {
                ints((int) value);
                longs(value);
            }
        });
    }
}
