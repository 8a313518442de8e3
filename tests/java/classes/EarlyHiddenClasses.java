// options: --patch-module=java.base=.
import java.lang.StackWalker.Option;
import java.util.Set;

/** Patching a module makes the library spin lambda forms before java.base is defined. They belong to it all the same. */
public class EarlyHiddenClasses {
    public void checkCallers() {
        StackWalker.getInstance(Set.of(Option.SHOW_HIDDEN_FRAMES, Option.RETAIN_CLASS_REFERENCE)).forEach(
                frame -> Expect.that(frame.getDeclaringClass().getModule() != null, frame.getClassName()));
    }

    public static void main(String[] args) throws Exception {
        EarlyHiddenClasses.class.getMethod("checkCallers").invoke(new EarlyHiddenClasses());
    }
}
