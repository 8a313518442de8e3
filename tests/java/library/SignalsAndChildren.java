import java.util.concurrent.CompletableFuture;
import sun.misc.Signal;

/** A child process reads a pipe, sends its parent a signal and gives a status. */
public class SignalsAndChildren {
    public static void main(String[] args) throws Exception {
        CompletableFuture<String> caught = new CompletableFuture<>();
        Signal.handle(new Signal("USR1"), signal -> caught.complete(signal.getName()));
        Process child = new ProcessBuilder("sh", "-c", "read word; echo $word$word; kill -USR1 $PPID; exit 7").start();
        try (var input = child.outputWriter()) {
            input.write("ab\n");
        }
        Expect.equal("abab", child.inputReader().readLine());
        Expect.equal(7, child.waitFor());
        Expect.equal("USR1", caught.get());
    }
}
