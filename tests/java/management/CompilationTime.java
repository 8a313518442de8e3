// options: -Xcomp
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;

public class CompilationTime {
    public static void main(String[] args) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        Expect.that(compiler.isCompilationTimeMonitoringSupported(), "compilation is timed");
        Expect.that(compiler.getTotalCompilationTime() > 0, "all of start-up has been compiled");
    }
}
