import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.concurrent.CountDownLatch;

/** A thread that rethrows into the same handler for ever still stops for collections, and for the exit. */
public class LoopThroughAHandler {
    public static void main(String[] args) throws Exception {
        ClassDesc latch = ClassDesc.of(CountDownLatch.class.getName());
        byte[] classFile = ClassFile.of().build(ClassDesc.of("Rethrower"), type -> type.withMethodBody("spin",
            MethodTypeDesc.of(CD_void, latch, CD_Throwable), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
            code -> {
                code.aload(0).invokevirtual(latch, "countDown", MTD_void).aload(1);
                Label handler = code.newBoundLabel();
                code.athrow().exceptionCatchAll(handler, code.newBoundLabel(), handler);
            }));
        var spin = new ByteLoader().define(classFile).getMethod("spin", CountDownLatch.class, Throwable.class);
        spin.setAccessible(true);
        CountDownLatch started = new CountDownLatch(1);
        Thread spinner = Thread.ofPlatform().daemon().start(() -> Expect.thrown(Error.class,
            () -> spin.invoke(null, started, new Error())));
        started.await();
        for (int round = 0; round < 5; round++) {
            Thread.sleep(5);
            System.gc();
        }
        Expect.that(spinner.isAlive(), "it is still rethrowing");
    }
}
