// options: -Xmx64m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.NotificationEmitter;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import javax.management.openmbean.CompositeData;

/** Pools, collectors and flags; and every attribute of the platform's beans can be read. */
public class MemoryBeans {
    static MemoryPoolMXBean pool(String suffix) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().endsWith(suffix)).findAny().orElseThrow();
    }

    static void readEverything() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        int read = 0;
        for (ObjectName name : server.queryNames(new ObjectName("java.lang:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                    read++;
                } catch (RuntimeMBeanException refusal) {
                    Expect.that(refusal.getCause() instanceof UnsupportedOperationException
                            && attribute.getName().matches(".*Threshold.*|BootClassPath|TotalCompilationTime"),
                            name + " " + attribute.getName() + ": " + refusal);
                }
            }
        }
        Expect.that(read > 100, read + " attributes");
    }

    public static void main(String[] arguments) throws Exception {
        var heard = new LinkedBlockingQueue<GarbageCollectionNotificationInfo>();
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((notification, handback) -> {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()")) {
                    heard.add(info);
                }
            }, null, null);
        }
        Garbage.sink = new byte[10 << 20];
        GarbageCollectionNotificationInfo info = null;
        while (info == null) {
            System.gc();
            info = heard.poll(100, TimeUnit.MILLISECONDS);
        }
        Expect.equal("end of major GC", info.getGcAction());
        Expect.that(info.getGcInfo().getMemoryUsageAfterGc().get(pool("Old Gen").getName()).getUsed() > 10 << 20, "old");
        Expect.equal(0L, pool("Eden Space").getCollectionUsage().getUsed());
        Expect.that(pool("Survivor Space").isValid(), "survivors");
        Expect.that(pool("Metaspace").getUsage().getUsed() > 1 << 20, "metadata");
        Expect.equal(new String[] {"Metaspace Manager"}, pool("Metaspace").getMemoryManagerNames());
        Expect.equal(null, pool("Metaspace").getCollectionUsage());

        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        Expect.that(heap.getUsed() > 10 << 20, "used");
        Expect.equal(Runtime.getRuntime().maxMemory(), heap.getMax());
        var diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Expect.equal("67108864", diagnostic.getVMOption("MaxHeapSize").getValue());
        Expect.thrown(IllegalArgumentException.class, () -> diagnostic.getVMOption("NoSuchFlag"));
        Expect.equal(ProcessHandle.current().pid(), ManagementFactory.getRuntimeMXBean().getPid());
        readEverything();
    }
}
