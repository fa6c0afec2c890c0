// The JVM finalizes an object of any class that has or inherits a finalizer.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

@SuppressWarnings({"deprecation", "removal"})
class Finalizers {
    static final CountDownLatch DONE = new CountDownLatch(1);

    abstract static class Resource {
        protected void finalize() { // live
            release();
            DONE.countDown();
        }

        abstract void release();
    }

    static class Handle extends Resource {
        void release() {} // live
    }

    static class NeverMade {
        protected void finalize() {} // dead from rta
    }

    static void abandon() {
        new Handle();
    }

    public static void main(String[] args) throws InterruptedException {
        abandon();
        do {
            System.gc();
        } while (!DONE.await(10, TimeUnit.MILLISECONDS));
    }
}
