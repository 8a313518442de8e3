import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;

/** Every kind of access to a mapping that has lost its file throws, also once it is compiled. */
public class TruncatedFile {
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    static int sink;

    public static void main(String[] args) throws IOException {
        try (FileChannel file = FileChannel.open(Files.createTempFile("mapped", ""), READ, WRITE, DELETE_ON_CLOSE)) {
            ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 17);
            List<Runnable> accesses = List.of(
                    () -> sink = buffer.getInt(64),
                    () -> buffer.putLong(64, 1),
                    () -> sink = (int) INTS.getAndAdd(buffer, 64, 1),
                    () -> buffer.get(0, new byte[1000]),
                    () -> sink = buffer.slice(0, 100).mismatch(ByteBuffer.allocate(100)));
            Warm.repeat(call -> accesses.forEach(Runnable::run));
            file.truncate(0);
            for (Runnable access : accesses) {
                try {
                    access.run();
                    throw new AssertionError("no error from access " + accesses.indexOf(access));
                } catch (InternalError expected) {
                    Warm.same(true, expected.getMessage().contains("unsafe memory access"), expected);
                }
            }
        }
    }
}
