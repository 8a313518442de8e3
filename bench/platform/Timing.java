/** Times a small operation at steady state. */
final class Timing {
    interface Batch {
        /** Does the operation `count` times, and returns something that depends on them all. */
        long run(int count) throws Throwable;
    }

    private static final long WARM_UP_NANOS = 1_500_000_000L;
    private static final int BATCH = 20_000;
    private static final int SAMPLES = 200;

    static long sink;

    /** Prints the time of one operation in the fastest batch. */
    static void report(String name, Batch batch) throws Throwable {
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
            sink += batch.run(BATCH);
        }
        long best = Long.MAX_VALUE;
        for (int sample = 0; sample < SAMPLES; sample++) {
            long start = System.nanoTime();
            sink += batch.run(BATCH);
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(name + " " + (double) best / BATCH + " ns");
    }
}
