// The collector queues references, and a cleaner runs their actions.
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

class References {
    static final CountDownLatch CLEANED = new CountDownLatch(1);

    static class Cleanup implements Runnable {
        public void run() { // live
            CLEANED.countDown();
        }
    }

    static class Tracked extends WeakReference<Object> {
        Tracked(ReferenceQueue<Object> queue) {
            super(new Object(), queue);
        }

        void collected() {} // live
    }

    static Object tracked;

    static void track(ReferenceQueue<Object> queue) {
        tracked = new Tracked(queue);
        Cleaner.create().register(new Object(), new Cleanup());
    }

    public static void main(String[] args) throws InterruptedException {
        var queue = new ReferenceQueue<Object>();
        track(queue);
        do {
            System.gc();
        } while (!CLEANED.await(10, TimeUnit.MILLISECONDS));
        Reference<?> reference = queue.remove();
        ((Tracked) reference).collected();
    }
}
