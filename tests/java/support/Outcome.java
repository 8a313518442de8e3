/** Prints what an action returns or throws, for comparison with a test's expected output. */
public final class Outcome {
    public interface Action {
        Object run() throws Throwable;
    }

    private Outcome() {}

    /** With the exception's message, less the identity hashes and addresses in it. */
    public static void show(String label, Action action) {
        print(label, action, true);
    }

    /** With only the exception's class, where the message is not the same on every VM. */
    public static void showKind(String label, Action action) {
        print(label, action, false);
    }

    private static void print(String label, Action action, boolean withMessage) {
        String text;
        try {
            text = String.valueOf(action.run());
        } catch (Throwable thrown) {
            text = thrown.getClass().getSimpleName() + (withMessage ? ": " + thrown.getMessage() : "");
        }
        System.out.println(label + " -> " + text.replaceAll("(@|/0x)(0x)?\\p{XDigit}++(?!\\.\\d)", "$1"));
    }
}
