import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** Listeners hear when the old generation crosses a threshold. */
public class Thresholds {
    static final int BALLAST = 24 << 20;
    static final BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();

    public static void main(String[] args) throws Exception {
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .findFirst().orElseThrow();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean())
            .addNotificationListener((notification, _) -> heard.add(notification), null, null);

        old.setUsageThreshold(BALLAST);
        for (int crossing = 1; crossing <= 2; crossing++) {
            collectWithBallast();
            Expect.equal((long) crossing, next(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED, old).getCount());
            ballast = null;
            System.gc();
            Expect.eventually(() -> !old.isUsageThresholdExceeded());
        }
        old.setUsageThreshold(0);

        old.setCollectionUsageThreshold(BALLAST);
        collectWithBallast();
        next(MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED, old);
        Expect.that(old.isCollectionUsageThresholdExceeded(), "the ballast survived");
        ballast = null;
        System.gc();
        Expect.eventually(() -> !old.isCollectionUsageThresholdExceeded());
    }

    static byte[] ballast;

    static void collectWithBallast() {
        ballast = new byte[BALLAST];
        System.gc();
    }

    static MemoryNotificationInfo next(String type, MemoryPoolMXBean pool) throws InterruptedException {
        Notification notification = heard.take();
        Expect.equal(type, notification.getType());
        MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) notification.getUserData());
        Expect.equal(pool.getName(), info.getPoolName());
        Expect.that(info.getUsage().getUsed() >= BALLAST, "the usage is over the threshold");
        return info;
    }
}
