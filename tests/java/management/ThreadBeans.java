import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;

/** A deadlock through a monitor and a ReentrantLock, as ThreadMXBean reports it. */
public class ThreadBeans {
    public static void main(String[] arguments) throws Exception {
        var bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Expect.equal(null, bean.findDeadlockedThreads());
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CyclicBarrier bothHoldOne = new CyclicBarrier(2);
        Crew crew = new Crew();
        Thread parked = crew.start(() -> {
            synchronized (monitor) {
                bothHoldOne.await();
                lock.lock();
            }
        });
        Thread blocked = crew.start(() -> {
            lock.lock();
            bothHoldOne.await();
            synchronized (monitor) {
                throw new AssertionError();
            }
        });
        Expect.eventually(() -> lock.hasQueuedThreads() && bean.findDeadlockedThreads() != null);
        long[] ids = {parked.threadId(), blocked.threadId()};
        Expect.equal(ids, Arrays.stream(bean.findDeadlockedThreads()).sorted().toArray());
        Expect.equal(null, bean.findMonitorDeadlockedThreads());

        ThreadInfo[] infos = bean.getThreadInfo(ids, true, true);
        Expect.equal(Thread.State.WAITING, infos[0].getThreadState());
        Expect.equal(ids[1], infos[0].getLockOwnerId());
        Expect.equal(monitor.hashCode(), infos[0].getLockedMonitors()[0].getIdentityHashCode());
        Expect.equal(Thread.State.BLOCKED, infos[1].getThreadState());
        Expect.equal(ids[0], infos[1].getLockOwnerId());
        Expect.equal(monitor.hashCode(), infos[1].getLockInfo().getIdentityHashCode());
        Expect.equal(1, infos[1].getLockedSynchronizers().length);
        Expect.equal(ThreadBeans.class.getName(), infos[1].getStackTrace()[0].getClassName());
        Expect.equal(2, bean.getThreadInfo(ids[0], 2).getStackTrace().length);
        Expect.equal(null, bean.getThreadInfo(Long.MAX_VALUE));

        Expect.equal(bean.getAllThreadIds().length, bean.getThreadCount());
        Expect.equal(bean.getThreadCount() - 1, bean.getDaemonThreadCount());
        Expect.that(bean.getCurrentThreadCpuTime() > 0 && bean.getThreadCpuTime(ids[0]) > 0, "CPU time");
        Expect.equal(-1L, bean.getThreadUserTime(Long.MAX_VALUE));
        long before = bean.getCurrentThreadAllocatedBytes();
        Garbage.sink = new byte[1_000_000];
        Expect.equal(10L, (bean.getCurrentThreadAllocatedBytes() - before) / 100_000);
    }
}
