// options: --finalization=disabled
import java.lang.ref.PhantomReference;

/** An object with a finaliser dies at its first collection, as no finaliser is waiting to see it. */
public class FinalizationDisabled {
    static Object revived;

    @Override
    @SuppressWarnings("removal")
    protected void finalize() {
        revived = this;
    }

    public static void main(String[] args) {
        PhantomReference<Object> phantom = new PhantomReference<>(new FinalizationDisabled(), null);
        System.gc();
        Expect.that(phantom.refersTo(null), "the object is gone");
        Expect.equal(null, revived);
    }
}
