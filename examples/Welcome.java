import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Says which VM it runs on, then repeats some work, so that the compiler's effect shows. */
public class Welcome {
    private static final int LIMIT = 2_000_000;

    static BitSet primesBelow(int limit) {
        BitSet primes = new BitSet(limit);
        primes.set(2, limit);
        for (int prime = 2; (long) prime * prime < limit; prime = primes.nextSetBit(prime + 1)) {
            for (int multiple = prime * prime; multiple < limit; multiple += prime) {
                primes.clear(multiple);
            }
        }
        return primes;
    }

    static Map<Integer, Long> countByLastDigit(BitSet numbers) {
        return numbers.stream().boxed().collect(Collectors.groupingBy(n -> n % 10, TreeMap::new, Collectors.counting()));
    }

    public static void main(String[] args) {
        System.out.println("Hello from " + System.getProperty("java.vm.name") + ", Java " + Runtime.version().feature());
        System.out.println("Primes below " + LIMIT + ", by last digit:");
        for (int round = 1; round <= 5; round++) {
            long start = System.nanoTime();
            Map<Integer, Long> counts = countByLastDigit(primesBelow(LIMIT));
            System.out.printf("  %s in %.1f ms%n", counts, (System.nanoTime() - start) / 1e6);
        }
    }
}
