import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntSupplier;

/** Defines, uses and drops 100,000 classes, each in a loader of its own. Memory should stay flat. */
public class ClassChurn {
    private static final int CLASSES = 100_000;

    public static class Guest implements IntSupplier {
        static int calls;

        @Override
        public int getAsInt() {
            return ++calls;
        }
    }

    static long peakMebibytes() throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1")) / 1024;
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream stream = ClassLoader.getSystemResourceAsStream("ClassChurn$Guest.class")) {
            bytes = stream.readAllBytes();
        }
        long start = System.nanoTime();
        for (int count = 1; count <= CLASSES; count++) {
            Class<?> guest = new ClassLoader() {
                final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
            }.defined;
            Timing.sink += ((IntSupplier) guest.getConstructor().newInstance()).getAsInt();
            if (count == CLASSES / 4 || count == CLASSES) {
                System.out.println("peak-after-" + count + "-classes " + peakMebibytes() + " MiB");
            }
        }
        System.out.println("define-use-and-drop " + (System.nanoTime() - start) / 1e3 / CLASSES + " us");
    }
}
