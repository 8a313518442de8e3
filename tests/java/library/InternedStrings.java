import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Interning gives one object for each text, through collections and growth, and does not keep strings alive. */
public class InternedStrings {
    static String text(int number) {
        return (number % 2 == 0 ? "narrow é " : "wide € ").concat(Integer.toString(number));
    }

    public static void main(String[] args) {
        Probe.check(new String("literal é€\0").intern() == "literal é€\0", "literals are interned");
        Probe.check(new String("\u0101").intern() != new String("\u0001\u0001").intern(), "equal bytes, other coder");

        List<String> kept = new ArrayList<>();
        for (int number = 0; number < 30_000; number++) {
            String fresh = text(number);
            Probe.check(fresh.intern() == fresh, "a new text keeps its object");
            if (number % 3 == 0) {
                kept.add(fresh);
            }
            if (number % 10_000 == 0) {
                System.gc();
            }
        }
        for (int i = 0; i < kept.size(); i++) {
            Probe.check(text(i * 3).intern() == kept.get(i), "a live string is found again");
        }

        WeakReference<String> dropped = new WeakReference<>(text(-1).intern());
        Probe.collectUntil("the table holds strings weakly", () -> dropped.refersTo(null));
    }
}
