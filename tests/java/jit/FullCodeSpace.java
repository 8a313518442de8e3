// options: -XX:ReservedCodeCacheSize=256k -Xcomp
import java.util.zip.CRC32;

/** When there is no room to compile, the program goes on, and can still call native methods for the first time. */
public class FullCodeSpace {
    public static void main(String[] args) {
        Warm.same("1,234.50", String.format(java.util.Locale.ROOT, "%,.2f", 1234.5), "interpreted");
        CRC32 checksum = new CRC32();
        checksum.update("123456789".getBytes());
        Warm.same(0xcbf43926L, checksum.getValue(), "a native method");
    }
}
