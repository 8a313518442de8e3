import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** An object is finalised however it was made. */
public class ReflectiveFinalization {
    static final CountDownLatch REMAINING = new CountDownLatch(3);

    @Override
    @SuppressWarnings("removal")
    protected void finalize() {
        REMAINING.countDown();
    }

    static void makeThree() throws Throwable {
        new ReflectiveFinalization();
        ReflectiveFinalization.class.getConstructor().newInstance();
        MethodHandles.lookup().findConstructor(ReflectiveFinalization.class, MethodType.methodType(void.class)).invoke();
    }

    public static void main(String[] args) throws Throwable {
        makeThree();
        for (int attempt = 0; !REMAINING.await(50, TimeUnit.MILLISECONDS); attempt++) {
            if (attempt == 200) {
                throw new AssertionError(REMAINING.getCount() + " were never finalised");
            }
            System.gc();
        }
    }
}
